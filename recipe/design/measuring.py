"""Run a loss against the answers. This needs no catalogue, so a stored design is checked as it stands."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from recipe.checks.expectations import Expectations
from recipe.checks.findings import Finding, all_hold
from recipe.checks.masking import counts_masked_entries
from recipe.checks.prior import check_prior
from recipe.checks.suite import run_checks, subject_of
from recipe.checks.terms import check_terms
from recipe.checks.vocabulary import distorts_at_full_size
from recipe.design.model import Term
from recipe.errors import InputError
from recipe.formula import queries
from recipe.goals.any_cost import AnyCost
from recipe.goals.chances import Probability
from recipe.goals.costs import TagCosts
from recipe.loss.definition import Loss
from recipe.loss.evaluator import Evaluator

_MOST_PERIODS = 60


def _periods_to_pass(loss: Loss, expected: Expectations) -> int:
    """Enough for lifetimes on both sides of each constant in the cost and in the prediction."""
    cuts = queries.constants(loss.prediction[0], loss.params).cuts
    cuts += expected.goal.cost.constants.cuts if isinstance(expected.goal, AnyCost) else ()
    return max((int(cut) + 3 for cut in cuts if cut < _MOST_PERIODS), default=0)


def sized_for(loss: Loss, expected: Expectations) -> Evaluator:
    """With as many classes as the answers have, if they say."""
    if loss.signature.by_period and (beyond := _periods_to_pass(loss, expected)):
        return Evaluator(replace(loss, size=max(subject_of(loss).signature.size, beyond)))
    classes = (expected.goal and expected.goal.classes) or len(expected.shares)
    if not ((loss.kind.many_classes and classes) or isinstance(expected.goal, TagCosts)):
        return subject_of(loss)
    if loss.fixed_size not in (None, classes):
        raise InputError(
            f"The loss has {loss.fixed_size} classes, and the answers have {classes}.",
            "Make them agree.",
            key=("loss", "params"),
        )
    return Evaluator(replace(loss, size=classes))


def measure(
    loss: Loss, expected: Expectations, terms: Sequence[Term] = (), until_failure: bool = False
) -> list[Finding]:
    subject = sized_for(loss, expected)
    findings = run_checks(subject, expected, until_failure=until_failure)
    with np.errstate(all="ignore"):
        fewer = loss.kind.many_classes and (loss.size or 0) > subject.signature.size
        if fewer and isinstance(expected.goal, Probability) and findings[0].status == "pass":
            findings[0] = (expected.is_exact and distorts_at_full_size(loss)) or findings[0]
        if counted := counts_masked_entries(subject):
            findings = [found for found in findings if found.check != counted.check] + [counted]
        if expected.prior and (all_hold(findings) or not until_failure):
            findings.append(check_prior(subject, expected, expected.prior))
        if terms:
            parts = [
                (t.weight, Evaluator(replace(subject.loss, name=t.loss, formula=t.formula))) for t in terms
            ]
            findings.append(check_terms(subject, parts))
    return findings
