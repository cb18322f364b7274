"""What a modifier may need of the loss under it, and why a loss falls short."""

import ast
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from recipe.catalogue.models import Modifier
from recipe.formula import queries
from recipe.formula.syntax import parse
from recipe.loss.definition import Loss
from recipe.loss.shapes import Uses
from recipe.targets import targets

if TYPE_CHECKING:
    from recipe.catalogue.forms import Form

_REARRANGING = {"sort", "pick", "sum"}  # They choose among outputs or average them, and keep their units.


@cache
def called_in(text: str) -> frozenset[str]:
    """The functions and parts that a formula calls."""
    return frozenset(ast.unparse(n.func) for n in Uses(parse(text)).nodes() if isinstance(n, ast.Call))


@cache
def _applied_to_z(text: str) -> frozenset[str]:
    """The functions and comparisons that the first output passes through."""
    uses = Uses(parse(text))
    return frozenset(
        ast.unparse(node.func) if isinstance(node, ast.Call) else "a comparison"
        for node in uses.nodes()
        if isinstance(node, ast.Call | ast.Compare) and uses.inputs(node) & {"z", "z1"}
    )


def _inverse_link(form: "Form") -> frozenset[str]:
    return _applied_to_z(next(iter(form.predicts.values()), "z"))


def _identity_link(form: "Form") -> bool:
    return _inverse_link(form) <= _REARRANGING and "no_units" not in form.traits


def _log_odds(form: "Form") -> bool:
    # A surrogate or a heuristic may end in a sigmoid too, but its best output is not the true log-odds.
    proper = "log_likelihood" in form.traits or form.origin in ("likelihood", "decision")
    return proper and _inverse_link(form) in ({"sigmoid"}, {"softmax"})


def _soft_labels(form: "Form") -> bool:
    squares_chances = "gaussian_mean" in form.traits and targets()[form.target].high == 1
    return "log_likelihood" in form.traits or squares_chances


def _as_loss(form: "Form") -> Loss:
    params = {name: spec.default for name, spec in form.params.items()}
    return Loss(form.name, form.target, form.parts["loss"], params, form.outputs, form.learned, form.label)


def _class_scores(form: "Form") -> bool:
    loss = _as_loss(form)
    return loss.data_dims.get("y") == () and all(loss.output_dims.values())


def _count_probabilities(form: "Form") -> bool:
    # A likelihood centered on z itself is a density over all numbers, even where the labels are counts.
    return "nll" in form.parts and not _identity_link(form)


def _covers_target(form: "Form") -> bool:
    return "count_likelihood" not in form.traits or targets()[form.target].whole


def _separate_rows(form: "Form") -> bool:
    return not queries.sees_other_rows(_as_loss(form).graph.value)


def _sets_its_noise(form: "Form") -> bool:
    return "nll" in form.parts or form.density is not None or not targets()[form.target].is_number


@dataclass(frozen=True)
class Trait:
    words: str  # Completes "It needs ...".
    query: Callable[["Form"], bool] = lambda _: False  # Finds it in a loss whose page does not list it.


TRAITS = {
    "gaussian_mean": Trait("squared error in the units of y"),
    "gaussian_spread": Trait("a Gaussian likelihood with a learned spread"),
    "linear_in_labels": Trait("a loss that is linear in the labels"),
    "log_likelihood": Trait("a loss that is minus the log-probability of one hard label"),
    "token_likelihood": Trait("a loss that adds up minus the log-probability of the token at each step"),
    "on_totals": Trait("a loss that compares members' distributions with their total"),
    "mean_deviance": Trait("a loss that recovers the mean whatever the spread"),
    "identity_link": Trait("a loss whose z is in the units of y", _identity_link),
    "log_link": Trait("a loss whose z is the log of the prediction", lambda f: _inverse_link(f) == {"exp"}),
    "log_odds": Trait("a loss whose best z is the true log-odds", _log_odds),
    "amount": Trait("a loss that predicts an amount and not a chance", lambda form: not _log_odds(form)),
    "free_quantiles": Trait("a loss that predicts quantiles without assuming a shape"),
    "predicts_the_label": Trait(
        "a loss that predicts the label, and not an effect on it",
        lambda form: "treated" not in parse(form.parts["loss"]).free_names,
    ),
    "one_output": Trait("a loss with z as its only output", lambda form: len(form.outputs) <= 1),
    "soft_labels": Trait("a loss that recovers the average of soft labels", _soft_labels),
    "class_scores": Trait("a loss with a score for each class and one class as its label", _class_scores),
    "count_probabilities": Trait("a likelihood that gives each count a probability", _count_probabilities),
    "covers_target": Trait("a distribution over all the values that y can take", _covers_target),
    "deviance": Trait("a squared error or a deviance", lambda form: "lowest" in form.parts),
    "sets_its_noise": Trait(
        "a likelihood whose noise level is learned, or follows from its mean", _sets_its_noise
    ),
    "separate_rows": Trait("a loss that scores each row without looking at the others", _separate_rows),
}


def _dropped_by(form: "Form", trait: str) -> Modifier | None:
    return next((each for each in form.modifiers if trait in each.on(form.target).drops), None)


def has(form: "Form", trait: str) -> bool:
    """The form lists the trait, or it shows in the objective and no modifier has taken it away."""
    if trait in form.traits or trait == form.origin:
        return True
    if trait not in TRAITS or _dropped_by(form, trait):
        return False
    return TRAITS[trait].query(form.unmodified or form)


def _clash(form: "Form", modifier: Modifier) -> str:
    for earlier in form.modifiers:
        if earlier.id == modifier.id:
            return f"`{modifier.id}` is named twice, and would be applied twice."
        reason = modifier.clashes.get(earlier.id) or earlier.clashes.get(modifier.id)
        if earlier.penalty and modifier.penalty:
            reason = "A loss has one penalty, so the second would replace the first."
        if reason:
            return f"`{modifier.id}` does not go with `{earlier.id}`. {reason}"
    if shared := sorted(form.outputs.keys() & modifier.adds_outputs.keys()):
        return f"`{modifier.id}` adds the output `{shared[0]}`, which `{form.name}` already has."
    return ""


def misfit(form: "Form", modifier: Modifier) -> str:
    """Why the modifier's derivation does not hold for this loss. Empty if it does."""
    if clash := _clash(form, modifier):
        return clash
    for trait in modifier.on(form.target).needs:
        if not has(form, trait):
            words = TRAITS[trait].words
            if earlier := _dropped_by(form, trait):
                return f"`{modifier.id}` needs {words}, and after `{earlier.id}` the loss is no longer that."
            return f"`{modifier.id}` needs {words}, which `{form.name}` on `{form.target}` is not."
    return ""


def lacks(form: "Form", modifier: Modifier, needs: Collection[str] = ()) -> bool:
    """The modifier's derivation does not hold for this loss, or the loss lacks one of `needs`."""
    return not all(has(form, trait) for trait in needs) or bool(misfit(form, modifier))
