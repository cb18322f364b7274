"""A filter and a ranking over what the catalogue's pages declare."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from recipe.catalogue import library
from recipe.catalogue.forms import Form, bind, form_of, modify
from recipe.catalogue.models import Parameter, Row
from recipe.catalogue.modifying import has_parts_for
from recipe.catalogue.numbers import tidy
from recipe.catalogue.questions import Answers, Condition, departures, entries, questions
from recipe.catalogue.traits import lacks
from recipe.design.deciding import decided, several_quantiles
from recipe.formula.rewrite import inline
from recipe.goals.base import Goal
from recipe.goals.costs import PerUnit
from recipe.goals.list_cost import ListCost
from recipe.loss.definition import Loss


@dataclass(frozen=True)
class Candidate:
    form: Form
    loss: Loss
    decision: str = ""  # The rule that turns what it recovers into what was asked for.
    serves_goal: bool = True


def with_levels(form: Form, answers: Answers, goal: Goal) -> tuple[Form, Answers]:
    """So that a prediction of several quantiles can name their levels."""
    if len(goal.levels) < 2:
        return form, answers
    levels = Parameter.model_validate(
        {"default": tidy(list(goal.levels)), "about": "The quantiles to predict."}
    )
    return replace(form, params={"levels": levels} | form.params), {**answers, "levels": levels.default}


def candidate(form: Form, answers: Answers, goal: Goal, params: Mapping[str, Any] | None = None) -> Candidate:
    """The form with its parameters, predicting what the goal asks for if it can."""
    form, answers = with_levels(form, answers, goal)
    if isinstance(goal, ListCost) and form.origin == "likelihood":
        form = replace(form, origin="surrogate")  # It is chosen for how it stands in for that cost.
    direct = form.predicts.get(goal.name)
    if direct is None and (several := several_quantiles(form, goal)):
        says = "It gives the fitted quantile at each of `levels`. For a range, those are its two ends."
        return Candidate(form, bind(form, params or {}, answers, several), says)
    if direct is None and (decision := decided(form, answers, goal)):
        form, predict, says = decision
        return Candidate(form, bind(form, params or {}, answers, predict), says)
    # A page's own prediction for a cost is for another shape of cost than a quantile's.
    if direct is None or (form.objective and isinstance(goal, PerUnit)):
        for rule in library.rules():
            if rule.when.holds(answers) and rule.statistic in form.predicts:
                predict = inline(rule.predict, {"predict": form.predicts[rule.statistic]})
                ruled = replace(form, params=form.params | rule.params)
                return Candidate(ruled, bind(ruled, params or {}, answers, predict), rule.says)
    return Candidate(form, bind(form, params or {}, answers, direct), serves_goal=direct is not None)


def _fits(row: Row, answers: Answers, special: list[tuple[str, Any]]) -> bool:
    """A binding answer other than the default must be named whole: silence is not a promise to handle it."""
    return any(
        all(each in option.get(key, ()) for key, each in special) and Condition((option,)).holds(answers)
        for option in row.when.options
    )


def _beneath(row: Row, answers: Answers) -> dict[str, Any]:
    """The answers that are left for the loss under a modifier. Of a list, it takes only what it names."""
    changed = {**answers, **row.base}
    for key, value in row.base.items():
        if not questions()[key].binding:
            continue
        usual = questions()[key].default_for(changed)
        changed[key] = usual if value is None else value
        if isinstance(answers.get(key), list):
            rest = [each for each in answers[key] if not row.when.holds({**answers, key: each})]
            changed[key] = rest + [changed[key]] * (changed[key] != usual)
    return changed


def _ranked(answers: Answers, below: float) -> Iterator[tuple[int, Form]]:
    target = answers["target"]
    special = [(key, each) for key in departures(answers) for each in entries(answers[key])]
    for objective in library.objectives().values():
        if target in objective.targets and (
            ranks := [row.rank for row in objective.fits if _fits(row, answers, special)]
        ):
            yield min(ranks), form_of(objective, target)
    for modifier in library.modifiers().values():
        if modifier.order < below and target in modifier.targets:
            for row in modifier.fits:
                if row.when.holds(answers):
                    for rank, form in _ranked(_beneath(row, answers), modifier.order):
                        if (
                            has_parts_for(form, modifier)
                            and not lacks(form, modifier, row.needs)
                            and form.id in (row.only or [form.id])
                        ):
                            yield rank + row.rank, modify(form, modifier)


def matches(answers: Answers, goal: Goal) -> Iterator[Candidate]:
    """What the catalogue says fits, best first."""
    seen = set()
    for _, form in sorted(_ranked(answers, float("inf")), key=lambda pair: pair[0]):
        # A modifier that only makes room for a prior is of no use without it.
        if form.name not in seen and (form.penalty or "prior" not in departures(answers)):
            seen.add(form.name)
            if (found := candidate(form, answers, goal)).serves_goal:
                yield found


def temptations(answers: Answers, goal: Goal) -> Iterator[tuple[Candidate, str]]:
    """What people reach for here, each with its page's objection if it has one."""
    target = answers["target"]
    for objective in library.objectives().values():
        rows = [row for row in objective.tempting if row.when.holds(answers)]
        if rows and target in objective.targets:
            yield candidate(form_of(objective, target), answers, goal), rows[0].because
    for modifier in library.modifiers().values():
        for row in modifier.tempting:
            for objective in (library.objectives()[name] for name in row.only):
                if row.when.holds(answers) and target in objective.targets and target in modifier.targets:
                    yield candidate(modify(form_of(objective, target), modifier), answers, goal), row.because
