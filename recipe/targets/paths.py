"""A path from confidently right to confidently wrong, for every target that is not a plain number.

A margin above 0 is right, 0 is undecided, and below 0 is wrong.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from recipe.formula.kernels import Array, log_softmax, sigmoid, softplus
from recipe.targets.samples import complete, one_hot, sample
from recipe.targets.structures import FEATURES, STEPS, Batch, Signature, is_log_probability


@dataclass(frozen=True)
class Path:
    examples: Batch
    outputs: Callable[[Array], Batch]  # Margins (steps,) to outputs (steps, examples, ...).


def _scaled(margins: Array, pattern: Array) -> Array:
    return np.multiply.outer(margins, pattern)


def _toward(margins: Array, right: Array, wrong: Array) -> Array:
    result: Array = _scaled(np.maximum(margins, 0), right) + _scaled(np.maximum(-margins, 0), wrong)
    return result


def _classes(signature: Signature) -> Path:
    size, z = signature.size, signature.first
    shape = signature.outputs[z]
    labels = np.array([0, size - 1] if shape or (size == 2 and not signature.learned) else [size - 1])
    right = one_hot(labels, size)
    examples = complete(signature, len(labels), {"y": right if signature.data.get("y") else labels})
    if "teacher" in examples:
        examples["teacher"] = 20 * right
    if shape == (size,):
        return Path(examples, lambda m: {z: _toward(m, right, right[::-1])})
    above = labels[:, None] > np.arange(shape[0]) if shape else labels > 0
    return Path(examples, lambda m: {z: _scaled(m, 2.0 * above - 1)})


def _items(signature: Signature) -> Path:
    """Tags, pixels, or the items of a list."""
    size = signature.outputs[signature.first][0]
    y = (np.arange(size)[None] % 3 == 0) * 1.0 if signature.family == "flags" else np.arange(size)[None] * 1.0
    pattern = 2 * y - 1 if signature.family == "flags" else y - y.mean()
    return Path(complete(signature, 1, {"y": y}), lambda m: {signature.first: _scaled(m, pattern)})


def _preference(signature: Signature) -> Path:
    z = signature.first
    if signature.form == "pairs":
        chosen, rejected = list(signature.outputs)[:2]
        one, zero = np.ones(1), np.zeros(1)
        return Path(
            complete(signature, 1, {"y": one}),
            lambda m: {chosen: -5 - _toward(m, zero, one), rejected: -5 - _toward(m, one, zero)},
        )
    if signature.form == "thumbs":
        start = np.full(2, -2e4 * is_log_probability(z))
        examples = complete(signature, 2, {"y": np.arange(2), "reference": start})
        return Path(examples, lambda m: {z: start + _scaled(m, np.array([-1.0, 1.0]))})
    even = np.full(1, -np.log(signature.size))
    scores = np.linspace(-1, 1, signature.size)[None]
    examples = complete(signature, 1, {"y": scores, "reference": even, "old": even})
    return Path(examples, lambda m: {z: log_softmax(_scaled(m, scores))})


def _embedding(signature: Signature) -> Path:
    names, form = list(signature.outputs), signature.form
    labels = np.array([0, 0, 1, 1, 2, 2]) if form == "classes" else np.arange(3)
    own = one_hot(labels, FEATURES)
    other = one_hot(np.array([1, 2, 2, 0, 0, 1]) if form == "classes" else (labels + 1) % 3, FEATURES)
    y = {"pairs": labels % 2, "candidates": 0 * labels}.get(form, labels)
    given = {name: np.eye(*shape)[None] for name, shape in signature.learned.items() if len(shape) == 2}

    def outputs(margins: Array) -> Batch:
        share = np.clip(sigmoid(np.maximum(margins, -50) / 2), 0.02, 0.98)
        near = _scaled(share, own) + _scaled(1 - share, other)
        far = own + other - near
        anchor = np.broadcast_to(own, near.shape)
        arranged = {
            "classes": [near],
            "matches": [anchor, near],
            "pairs": [anchor, np.where(y[:, None] == 1, near, far)],
            "triplets": [anchor, near, far],
            "candidates": [anchor, np.stack([near, *[far] * (signature.size - 1)], axis=2)],
        }
        return dict(zip(names, arranged[form], strict=False))

    return Path(complete(signature, len(labels), {"y": y, **given}), outputs)


def _sequence(signature: Signature) -> Path:
    size = signature.size
    if signature.form == "unaligned":
        y: Array = np.zeros(signature.data["y"])
        y[:2] = 1, 2
        frames, wrong = np.array([1, 0, 2] + [0] * (STEPS - 3)), np.full(STEPS, size - 1)
    else:
        y = frames = np.arange(STEPS) % size
        wrong = (frames + 1) % size
    right, wrong = one_hot(frames[None], size), one_hot(wrong[None], size)
    return Path(complete(signature, 1, {"y": y[None]}), lambda m: {signature.first: _toward(m, right, wrong)})


def _shape(signature: Signature) -> Path:
    y = sample(signature, 2)["y"]
    examples = complete(signature, 2, {"y": y})
    return Path(examples, lambda m: {signature.first: y + _scaled(softplus(-m), np.full_like(y, 0.25))})


def _lifetimes(signature: Signature) -> Path:
    """The output is a risk, so it is right when the shortest life has the highest."""
    y = np.arange(1.0, 5)
    return Path(complete(signature, 4, {"y": y}), lambda m: {signature.first: _scaled(m, y.mean() - y)})


_BY_FAMILY = {
    "number": _lifetimes,
    "binary": _classes,
    "classes": _classes,
    "flags": _items,
    "ranking": _items,
    "preference": _preference,
    "embedding": _embedding,
    "sequence": _sequence,
    "shape": _shape,
}


def path_for(signature: Signature) -> Path:
    return _BY_FAMILY[signature.family](signature)
