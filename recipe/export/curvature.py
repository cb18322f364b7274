"""The Hessian that trees are given. One that is zero or negative makes them learn nothing, silently."""

from dataclasses import dataclass

import numpy as np

from recipe.checks import shape
from recipe.checks.profile import first_output, optima, typical_labels
from recipe.checks.suite import subject_of
from recipe.errors import FormulaError
from recipe.export.dropping import kept_rows
from recipe.formula.derive import gradient
from recipe.formula.evaluate import Tape
from recipe.formula.graph import Node, apply
from recipe.loss.definition import Loss
from recipe.targets.samples import complete, rows_in, sample
from recipe.training.subject import along, ignores_shifts, take

_LOWER_QUARTILE = '''def _lower_quartile(grad: np.ndarray) -> np.ndarray:
    """Of the slopes' sizes, from a sample of the rows."""
    sizes = np.sort(np.abs(grad[:: len(grad) // 2000 + 1]), axis=0)
    return sizes[len(sizes) // 4]'''


@dataclass(frozen=True)
class Curvature:
    why: str
    code: str  # In terms of `grad` and `raw`, and of what the next two ask for.
    reads_exact: bool = False  # The true second derivatives, as `exact`.
    reads_values: bool = False  # Each row's loss, as `values`.
    helper: str = ""  # A function that the code calls.


def second_derivatives(loss: Loss, slopes: list[Node]) -> list[Node] | None:
    if any(loss.output_dims.values()) or loss.signature.coupled:
        return None
    try:
        inputs = [loss.inputs[name] for name in loss.output_dims]
        return [
            apply("like", gradient(slope, [node])[0], node)
            for slope, node in zip(slopes, inputs, strict=True)
        ]
    except FormulaError:
        return None


def _is_usable(loss: Loss, second: list[Node] | None) -> bool:
    """Convex, and curved enough everywhere that a Newton step stays in bounds."""
    subject = subject_of(loss)
    if second is None or not subject.signature.one_number or shape.measure(subject).concave:
        return False
    batch = sample(subject.signature, 200)
    if kept := kept_rows(loss):
        batch = take(batch, Tape([kept])(subject.bind(batch))[0])
    if not rows_in(batch):
        return False
    if loss.kind.is_number and abs(optima(subject, [3.0])[0] - 3) < 1e-3:
        batch[subject.signature.first] = batch[subject.signature.first] * 1e3
        [curved] = Tape(second)(subject.bind(batch))
        return bool(curved.min() > 1e-4 * curved.max() > 0)
    return bool(Tape(second)(subject.bind(batch))[0].min() > 0)


def _floor_is_zero(loss: Loss) -> bool:
    subject = subject_of(loss)
    labels = np.array(typical_labels(subject))
    best = first_output(subject.signature, optima(subject, labels)[None])
    return bool(
        np.abs(along(subject, complete(subject.signature, len(labels), {"y": labels}), best)[0]).max() < 1e-6
    )


def _weighs_labels_unevenly(loss: Loss) -> bool:
    """The same miss pulls harder on some labels than on others, as a percentage does."""
    subject = subject_of(loss)
    labels = np.array(typical_labels(subject))
    missed = first_output(subject.signature, optima(subject, labels)[None] + 0.1)
    first, second = along(subject, complete(subject.signature, len(labels), {"y": labels}), missed)[1][0]
    return not np.allclose(first, second, 0.01)


def _measures_misses(loss: Loss) -> bool:
    """It scores one predicted number, and is 0 where that is right."""
    if not loss.kind.is_number or len(loss.signature.outputs) > 1:
        return False
    return not ignores_shifts(subject_of(loss)) and _floor_is_zero(loss)


def _is_in_the_labels_units(loss: Loss) -> bool:
    """With the label and every output doubled it doubles, so its slopes say nothing of their size."""
    subject = subject_of(loss)
    batch = sample(subject.signature, 20)
    doubled = batch | {name: 2 * batch[name] for name in (*subject.signature.outputs, "y") if name in batch}
    return loss.kind.is_number and np.allclose(subject.value(doubled), 2 * subject.value(batch))


def _slope_over_loss(loss: Loss) -> Curvature:
    why = (
        "The true Hessian is not always positive. Squared slope over loss stands in, for\n"
        "    steps the size of a typical miss, whatever the target's units."
    )
    signature = loss.signature
    # A row's value is its whole batch's, or belongs to no one output, so all share one Hessian.
    if signature.coupled or len(signature.outputs) > 1:
        code = "np.full(grad.shape, np.mean(grad**2) / (np.mean(np.abs(values)) + 1e-30))"
        return Curvature(why, code, reads_values=True)
    slopes, helper = "np.mean(grad**2, axis=0)", ""
    if _weighs_labels_unevenly(loss):
        slopes, helper = "(grad**2 + _lower_quartile(grad) ** 2)", _LOWER_QUARTILE
    spread = "values[:, None] / grad.shape[1]" if signature.outputs[signature.first] else "values"
    code = f"{slopes} / ({spread} + np.mean({spread}) + 1e-30)"
    return Curvature(why, code, reads_values=True, helper=helper)


def _with_a_floor(loss: Loss, has_exact: bool) -> Curvature:
    signature = loss.signature
    over_periods = loss.kind.is_lifetime and signature.outputs[signature.first]
    if loss.kind.is_number and not signature.coupled and not over_periods:
        own, floor = "grad**2", "np.mean(grad**2, axis=0)"
        why = (
            "The mean squared slope keeps the Hessian positive. It estimates the Fisher information, so "
            "it\n    follows the target's units."
        )
    else:
        own, floor = "np.abs(grad)", "np.mean(np.abs(grad))"
        why = "The mean size of the slope keeps the Hessian positive."
    if has_exact:
        return Curvature(why, f"np.fmax(exact, 0) + {floor} / 4", reads_exact=True)
    return Curvature(why, f"({own} + {floor}) / 2")


def choose(loss: Loss, second: list[Node] | None) -> Curvature:
    signature = loss.signature
    with np.errstate(all="ignore"):
        if _is_usable(loss, second):
            return Curvature("The Hessian is exact.", "exact", reads_exact=True)
        if _measures_misses(loss) or (len(signature.outputs) > 1 and _is_in_the_labels_units(loss)):
            return _slope_over_loss(loss)
    if loss.kind.many_classes and signature.outputs[signature.first] == (signature.size,):
        return Curvature(
            "The Hessian's stand-in is that of softmax cross-entropy, doubled for safety.",
            "2 * _softmax(raw) * (1 - _softmax(raw))",
        )
    return _with_a_floor(loss, has_exact=second is not None)
