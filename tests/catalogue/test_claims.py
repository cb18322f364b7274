"""One generic test for what any page says about itself. A new page needs no edit here."""

import numpy as np
import pytest

from recipe.catalogue import library
from recipe.catalogue.forms import form_named, loss_named
from recipe.catalogue.questions import origins, questions
from recipe.checks import shape
from recipe.checks.expectations import Expectations
from recipe.checks.suite import run_checks, subject_of
from recipe.design import matching
from recipe.design.answers import absorb, read, resolve
from recipe.design.choosing import Chooser
from recipe.errors import InputError
from recipe.targets import target_named
from recipe.targets.rows import Rows
from recipe.targets.samples import complete
from recipe.training.fitting import train
from tests.support import MODIFIED, every_form

PAGES = [*library.objectives().values(), *library.modifiers().values()]
HAS_NO_GRADIENT = {"zero_one", "tolerance"}


def answers_meeting(option, target):
    """The first answers that satisfy one option of a condition, found by backtracking."""

    def extend(remaining, given, answers):
        if not remaining:
            return given
        question, *rest = remaining
        wanted = (target,) if question.key == "target" else option.get(question.key)
        applies = question.applies.holds(answers)
        choices = [choice.value for choice in question.open_choices(answers)]
        if question.key == "judged_by":
            values = [None]
        elif wanted == ("given",) or (not choices and applies and question.required.holds(answers)):
            ranking_cost = question.key == "cost_formula" and target == "ranking"
            values = ["-max(where(y > 1, 1 / rank(z), 0))" if ranking_cost else question.example] * applies
        elif wanted:
            values = [
                v
                for v in wanted
                if v in choices and (applies or (question.binding and v == question.default_for(answers)))
            ]
        else:
            values = [None] * (not (applies and question.required.holds(answers))) + choices * applies
        for value in values:
            value = None if value is None else read(question, value, answers)
            further = dict(answers)
            absorb(question, value, further)
            if wanted not in (None, ("given",)) and further.get(question.key) not in wanted:
                continue
            if (
                found := extend(rest, given | ({} if value is None else {question.key: value}), further)
            ) is not None:
                return found
        return None

    return extend(list(questions().values()), {}, {})


def problems_for(page, row):
    """One problem for each goal that a row names, on the first and last target that allow it."""
    for option in row.when.options:
        targets = [target for target in page.targets if target in option.get("target", page.targets)]
        for goal in option.get("goal", [None]):
            narrowed = option | ({"goal": (goal,)} if goal else {})
            found = list(filter(None, (answers_meeting(narrowed, target) for target in targets)))
            yield from map(resolve, found[:1] + found[1:][-1:])


@pytest.mark.parametrize("page", [page for page in PAGES if page.fits], ids=lambda page: page.id)
def test_it_passes_wherever_it_claims_to_fit(page):
    for row in page.fits:
        measured = 0
        for problem in problems_for(page, row):
            chooser = Chooser(problem)
            uses_it = (c for c in chooser.nominees() if page.id in c.loss.name.split("+"))
            if candidate := next(uses_it, None):
                found = chooser.measured(candidate)
                assert found.fits, (problem.given, found.flaw)
                measured += 1
        assert measured, row


@pytest.mark.parametrize("page", [page for page in PAGES if page.tempting], ids=lambda page: page.id)
def test_it_is_shown_wrong_where_it_is_called_tempting(page):
    for row in page.tempting:
        flaws = [
            chooser.measured(candidate).flaw
            for chooser in map(Chooser, problems_for(page, row))
            for candidate, _ in matching.temptations(chooser.answers, chooser.goal)
            if page.id in candidate.loss.name.split("+")
        ]
        assert flaws
        assert row.because or any(flaws), row


@pytest.mark.parametrize("page", library.objectives().values(), ids=lambda page: page.id)
def test_its_shape_is_as_claimed(page):
    subject = subject_of(loss_named(page.id))
    found = shape.measure(subject)
    assert page.claims.convex in (None, not found.concave), found
    assert page.claims.smooth in (None, not (found.kink or found.jump)), found


@pytest.mark.parametrize(("name", "target"), list(every_form()))
def test_it_has_no_fault(name, target):
    findings = run_checks(subject_of(loss_named(name, target)), Expectations())
    assert [found.check for found in findings if found.status == "fail"] == ["gradient"] * (
        name in HAS_NO_GRADIENT
    )


@pytest.mark.parametrize(
    ("name", "target", "spread"),
    [
        (page.id, target, spread)
        for page in library.objectives().values()
        for row in page.fits
        for option in row.when.options
        for spread in option.get("spread", ())
        for target in option.get("target", page.targets)[:1]
        if spread != "no_shape"
    ],
)
def test_its_density_adds_up_to_one(name, target, spread):

    subject, population = subject_of(loss_named(name, target)), target_named(target).family(spread)[0]
    [fit] = train(subject, [Rows.alike({"y": population.atoms}, population.weights)])
    outputs = {key: fit.batch[key] for key in subject.signature.outputs}
    batch = complete(subject.signature, len(population.atoms), outputs | {"y": population.atoms})
    assert np.exp(subject.log_density(batch)) @ population.widths == pytest.approx(1, abs=2e-3)


def test_every_modifier_is_tested_on_some_loss():
    assert {each for name, _ in MODIFIED for each in name.split("+")[1:]} == set(library.modifiers())


def test_the_six_tags_are_the_books():
    assert [origin.tag for origin in origins().values()] == [
        "derived from likelihood",
        "derived from Bayesian/MAP reasoning",
        "derived from decision theory",
        "surrogate/relaxation",
        "heuristic/design choice",
        "hybrid",
    ]


def test_a_modifier_that_needs_a_distribution_says_so():
    with pytest.raises(InputError, match="needs a whole distribution"):
        form_named("squared_error+right_censored")
