"""Run a loss against the answers. This needs no catalogue, so a stored design is checked as it stands."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from recipe.checks.findings import Finding
from recipe.checks.suite import run_checks, subject_of
from recipe.checks.terms import check_terms
from recipe.design.answers import Problem
from recipe.design.expecting import expectations
from recipe.design.model import Term
from recipe.errors import InputError
from recipe.loss.definition import Loss


def measure(loss: Loss, problem: Problem, origin: str, terms: Sequence[Term] = ()) -> list[Finding]:
    expected = expectations(problem, origin)
    subject = subject_of(loss)
    classes = len(expected.cost_table or expected.shares)
    if subject.signature.family == "classes" and classes not in (0, subject.signature.size):
        if any(isinstance(value, list) for value in loss.params.values()):
            raise InputError(
                f"The loss has {subject.signature.size} classes, and the answers have {classes}.",
                "Make them agree.",
                key=("loss", "params"),
            )
        subject = type(subject)(replace(loss, size=classes))
    findings = run_checks(subject, expected)
    if terms:
        parts = [
            (term.weight, subject_of(replace(subject.loss, name=term.loss, formula=term.formula)))
            for term in terms
        ]
        with np.errstate(all="ignore"):
            findings.append(check_terms(subject, parts, expected))
    return findings
