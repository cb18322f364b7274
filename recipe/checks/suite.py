"""Run the checklist."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from recipe.checks import behavior, extremes, gradients, robustness
from recipe.checks.expectations import Expectations
from recipe.checks.findings import Finding
from recipe.checks.minimizer import check_minimizer
from recipe.checks.profile import rays
from recipe.checks.subject import Subject
from recipe.loss.definition import Loss
from recipe.loss.evaluator import Evaluator

_LARGEST_SIZE = 8


def subject_of(loss: Loss) -> Evaluator:
    """A vocabulary of 50,000 behaves like a handful of classes, and is tested as one."""
    size = min(loss.size, _LARGEST_SIZE) if loss.size else None
    return Evaluator(loss if size == loss.size else replace(loss, size=size))


def run_checks(subject: Subject, expected: Expectations, solver: Subject | None = None) -> list[Finding]:
    """`solver` is a cheaper view of the same loss, for the checks that train on it."""
    solver = solver or subject
    with np.errstate(all="ignore"):
        paths = [replace(ray, subject=subject) for ray in rays(solver)]
        findings = [
            check_minimizer(solver, expected),
            gradients.check_gradient(subject, paths, solver),
            behavior.check_perfect(subject, paths),
            behavior.check_confidently_wrong(subject, expected, paths),
            robustness.check_outlier(solver, expected),
            robustness.check_imbalance(solver, expected),
            robustness.check_label_noise(solver, expected, paths),
            extremes.check_extreme_logits(subject),
            gradients.check_degenerate(subject),
        ]
        if subject.signature.target == "ordinal" and subject.signature.learned:
            findings.append(robustness.check_threshold_collapse(solver))
    return findings


def with_waivers(findings: Iterable[Finding], waive: Mapping[str, str]) -> list[Finding]:
    return [
        Finding(found.check, "waived", f"{found.headline}\nWaived: {waive[found.check]}")
        if found.status == "fail" and found.check in waive
        else found
        for found in findings
    ]
