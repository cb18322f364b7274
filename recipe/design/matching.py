"""A filter and a ranking over what the catalogue's pages declare."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from recipe.catalogue import library
from recipe.catalogue.forms import Form, bind, form_of, has_parts_for, lacks, modify
from recipe.catalogue.models import Row
from recipe.catalogue.questions import Answers, Condition, departures, questions
from recipe.formula.rewrite import inline
from recipe.loss.definition import Loss


@dataclass(frozen=True)
class Candidate:
    form: Form
    loss: Loss
    decision: str = ""  # The rule that turns what it recovers into what was asked for.
    serves_goal: bool = True


def candidate(form: Form, answers: Answers, params: dict[str, Any] | None = None) -> Candidate:
    """The form with its parameters, predicting what the goal asks for if it can."""
    goal = answers["goal"]
    direct = form.predicts.get(goal) if answers.get("cost_shape") != "per_unit" else None
    if direct is None:
        for rule in library.rules():
            if rule.when.holds(answers) and rule.statistic in form.predicts:
                predict = inline(rule.predict, {"predict": form.predicts[rule.statistic]})
                ruled = replace(form, params=form.params | rule.params)
                return Candidate(ruled, bind(ruled, params or {}, answers, predict), rule.says)
        direct = form.predicts.get(goal)
    return Candidate(form, bind(form, params or {}, answers, direct), serves_goal=direct is not None)


def _fits(row: Row, answers: Answers) -> bool:
    """A binding answer other than the default must be named: silence is not a promise to handle it."""
    special = set(departures(answers))
    return any(
        special <= option.keys() and Condition((option,)).holds(answers) for option in row.when.options
    )


def _beneath(row: Row, answers: Answers) -> dict[str, Any]:
    changed = {**answers, **row.base}
    return changed | {
        key: questions()[key].default_for(changed)
        for key in row.base
        if row.base[key] is None and questions()[key].binding
    }


def _ranked(answers: Answers, below: float) -> Iterator[tuple[int, Form]]:
    target = answers["target"]
    for objective in library.objectives().values():
        if target in objective.targets and (
            ranks := [row.rank for row in objective.fits if _fits(row, answers)]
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


def matches(answers: Answers) -> Iterator[Candidate]:
    """What the catalogue says fits, best first."""
    seen = set()
    for _, form in sorted(_ranked(answers, float("inf")), key=lambda pair: pair[0]):
        if form.name not in seen:
            seen.add(form.name)
            if (found := candidate(form, answers)).serves_goal:
                yield found


def temptations(answers: Answers) -> Iterator[tuple[Candidate, str]]:
    """What people reach for here, each with its page's objection if it has one."""
    target = answers["target"]
    for objective in library.objectives().values():
        rows = [row for row in objective.tempting if row.when.holds(answers)]
        if rows and target in objective.targets:
            yield candidate(form_of(objective, target), answers), rows[0].because
    for modifier in library.modifiers().values():
        for row in modifier.tempting:
            for objective in (library.objectives()[name] for name in row.only):
                if row.when.holds(answers) and target in objective.targets and target in modifier.targets:
                    yield candidate(modify(form_of(objective, target), modifier), answers), row.because
