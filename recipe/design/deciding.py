"""Fit a distribution, then decide: the formula that reads a goal off it."""

from dataclasses import replace

from recipe.catalogue import library
from recipe.catalogue.distributions import parts_of
from recipe.catalogue.forms import Form
from recipe.catalogue.models import Decision, Parameter
from recipe.catalogue.questions import Answers
from recipe.catalogue.traits import called_in
from recipe.formula.primitives import FUNCTIONS
from recipe.formula.rewrite import inline, rename, side_by_side
from recipe.formula.syntax import MAX_DEPTH, parse
from recipe.goals.any_cost import AnyCost
from recipe.goals.base import Goal
from recipe.goals.quantiles import Quantile
from recipe.targets import target_named

# A search ends on a slice wherever the cost bends or jumps, so it needs finer ones than a plain sum does.
_SLICES, _SLICES_TO_SEARCH = 201, 801
# Each round of a search narrows it tenfold. One that may start millions of spreads away needs more of them.
_ROUNDS, _ROUNDS_FROM_AFAR = 3, 5


def several_quantiles(form: Form, goal: Goal) -> str | None:
    """From a distribution that gives any one."""
    one = form.predicts.get(Quantile.name)
    if len(goal.levels) < 2 or one is None or "level" not in parse(one).free_names:
        return None
    outputs = (form.unmodified or form).outputs
    if outputs and not any(outputs.values()) and "chances" not in form.distribution:
        return inline("one(level=levels)", {"one": one})
    if not form.density or len(goal.levels) > MAX_DEPTH // 2:
        return None
    # Its formula already runs along an axis, and cannot also run over levels.
    each = [inline(f"one(level=pick(levels, {place}))", {"one": one}) for place in range(len(goal.levels))]
    return side_by_side(each, "levels")


_FROM_NEARBY = """
tried0 = {candidates}
best0 = pick(tried0, argmin(loses(action=tried0)))
"""
# Zero is always tried, as doing nothing often has a price of its own.
_FROM_ANYWHERE = """
near = {candidates}
away = quantile(level=0.5) + (max(near) - min(near)) * sinh(grid(41) - 20) / 100
far = where((grid(41) == 20){or_below}, 0, away)
at_near = loses(action=near)
at_far = loses(action=far)
best0 = where(min(at_far) < min(at_near), pick(far, argmin(at_far)), pick(near, argmin(at_near)))
low1 = max(max(where(near < best0, near, min(far))), max(where(far < best0, far, min(far))))
high1 = min(min(where(near > best0, near, max(far))), min(where(far > best0, far, max(far))))
"""
# By value and not by place, since actions tie at a bound.
_NEIGHBORS = """
low{now} = max(where(tried{last} < best{last}, tried{last}, min(tried{last})))
high{now} = min(where(tried{last} > best{last}, tried{last}, max(tried{last})))
"""
_ROUND = """
tried{now} = best{last} + where(side < 0, best{last} - low{now}, high{now} - best{last}) * side
best{now} = pick(tried{now}, argmin(loses(action=tried{now})))
"""


def _search(decision: Decision, is_amount: bool) -> str:
    """The lines that find the action with the lowest `loses()`: among some outcomes, then ever closer."""
    start, rounds = (_FROM_ANYWHERE, _ROUNDS_FROM_AFAR) if decision.anywhere else (_FROM_NEARBY, _ROUNDS)
    least = decision.least or ("0" if is_amount else "")
    candidates = f"max(candidates(), {least})" if least else "candidates()"
    text = (
        start.format(candidates=candidates, or_below=" | (away < 0)" if is_amount else "")
        + "side = grid(21) / 10 - 1"
    )
    for now in range(1, rounds + 1):
        text += (("" if now == 1 and decision.anywhere else _NEIGHBORS) + _ROUND).format(
            now=now, last=now - 1
        )
    return f"{text}best{rounds}".replace("\n\n", "\n").strip()


def _parts(form: Form, goal: Goal, decision: Decision) -> dict[str, str]:
    parts = parts_of(form, _SLICES_TO_SEARCH if decision.minimize else _SLICES)
    if not parts:
        return {}
    parts |= {"scaled": "x", "unscaled": "x"}
    if goal.relative:
        parts |= {"scaled": "log(max(x, 1e-30))", "unscaled": "exp(x)"}
        parts["average"] = inline("sum(chances() * scaled(x=values()))", parts)
    if isinstance(goal, AnyCost):
        parts["cost"] = rename(goal.cost.text, {"z1": "z"})
        parts |= {"steep_cost": parts["cost"]} if goal.cost.steepens else {}
    return parts


def _formula(decision: Decision, parts: dict[str, str], is_amount: bool) -> str:
    if not decision.minimize:
        return inline(decision.predict, parts)
    loses = inline(decision.minimize, parts)
    if decision.anywhere:  # Where the cost is undefined, no action is taken.
        loses = inline("expected = loses()\nwhere(expected < inf, expected, inf)", {"loses": loses})
    found = inline(_search(decision, is_amount), parts | {"loses": loses})
    return inline("checked(action=found())", {"found": found, "checked": inline(decision.predict, parts)})


def decided(form: Form, answers: Answers, goal: Goal) -> tuple[Form, str, str] | None:
    """The form with the parameters of its decision, the formula of that, and the decision in words."""
    for row in library.decisions():
        parts = _parts(form, goal, row) if row.when.holds(answers) else {}
        if parts and called_in(row.predict) | called_in(row.minimize or "0") <= {*FUNCTIONS, *parts}:
            stated = goal.cost.params if isinstance(goal, AnyCost) else {}
            params = {
                name: Parameter.model_validate({"default": value, "about": "From your answers."})
                for name, value in stated.items()
            }
            predict = _formula(row, parts, is_amount=target_named(form.target).low == 0)
            return replace(form, params=form.params | params | row.params), predict, row.says
    return None
