"""Shorthand that many tests share."""

import os
import random
from pathlib import Path

import yaml

from recipe.catalogue import library
from recipe.design.answers import resolve
from recipe.design.choosing import Chooser
from recipe.design.model import Insisted
from tests.paths import with_priors

ROOT = Path(__file__).parents[1]
CASES = ROOT / "tests" / "cases"
FULL = bool(os.environ.get("RECIPE_FULL"))


def sampled(items, count):
    """A seeded sample, or all of them with RECIPE_FULL=1."""
    return items if FULL else random.Random(0).sample(items, min(count, len(items)))


def sampled_with_priors(paths, count):
    """A seeded sample of the paths, each with one of its priors or none. With RECIPE_FULL=1, all of them."""
    chooser = random.Random(0)
    groups = map(with_priors, sampled(paths, count))
    return [each for group in groups for each in (group if FULL else [chooser.choice(group)])]


def cases(name):
    return yaml.safe_load((CASES / name).read_text())


def tried(answers, **loss):
    """The findings, by check, of a loss against some answers."""
    return {found.check: found for found in Chooser(resolve(answers)).choose(Insisted(**loss)).findings}


def failures(answers, **loss):
    return {check for check, found in tried(answers, **loss).items() if found.status == "fail"}


# Each modifier on a loss that it suits, and on each target where its formula differs.
MODIFIED = [
    ("squared_error+ceiling", "real"),
    ("binary_cross_entropy+class_weights", "binary"),
    ("cross_entropy+class_weights", "multiclass"),
    ("squared_error+error_bar_weights", "real"),
    ("poisson+exposure_offset", "count"),
    ("tweedie+exposure_weight", "nonnegative"),
    ("poisson+extra_zeros", "count"),
    ("binary_cross_entropy+forward_correction", "binary"),
    ("cross_entropy+forward_correction", "multiclass"),
    ("squared_error+gaussian_prior", "real"),
    ("squared_error+group_mean", "real"),
    ("squared_error+group_total", "real"),
    ("poisson+group_total", "count"),
    ("lognormal+interval_censored", "positive"),
    ("pinball+known_cap", "nonnegative"),
    ("binary_cross_entropy+label_smoothing", "binary"),
    ("cross_entropy+label_smoothing", "multiclass"),
    ("poisson+laplace_prior", "count"),
    ("gaussian_nll+left_censored", "real"),
    ("pinball+log_target", "positive"),
    ("cross_entropy+logit_adjustment", "multiclass"),
    ("huber+mask", "real"),
    ("binary_cross_entropy+mask", "multilabel"),
    ("listwise_softmax+position_correction", "ranking"),
    ("listwise_softmax+relevant_only", "ranking"),
    ("gaussian_nll+right_censored", "real"),
    ("weibull+right_censored", "duration"),
    ("poisson+right_censored", "count"),
    ("discrete_hazard+first_ending", "duration"),
    ("gamma+row_weights", "positive"),
    ("binary_cross_entropy+sampling_offset", "binary"),
    ("poisson+sampling_weights", "count"),
    ("lognormal+truncated", "positive"),
    ("gaussian_nll+error_bar_variance", "real"),
    ("logistic_nll+error_bar_blur", "real"),
    ("weibull+error_bar_blur", "positive"),
    ("hurdle+error_bar_blur", "nonnegative"),
    ("gaussian_nll+group_moments", "real"),
    ("lognormal+group_moments", "positive"),
    ("hurdle+group_moments", "nonnegative"),
    ("negative_binomial+group_moments", "count"),
    ("beta+group_moments+averaged", "fraction"),
    ("gaussian_nll+exposure_sum", "nonnegative"),
    ("negative_binomial+right_censored", "count"),
    ("cox+truncated", "duration"),
    ("discrete_hazard+truncated", "duration"),
    ("binary_cross_entropy+class_weights", "multilabel"),
    ("next_token+label_smoothing", "sequence"),
    ("brier+tuned_penalty", "binary"),
    ("hurdle+right_censored", "nonnegative"),
    ("hurdle+left_censored", "nonnegative"),
    ("gamma+drop_impossible", "positive"),
    ("tweedie+drop_impossible", "nonnegative"),
    ("gamma+learned_noise", "positive"),
    ("squared_error+learned_noise", "real"),
    ("binary_cross_entropy+learned_noise", "fraction"),
]


def every_form():
    """Each objective on its first target and on each target with a formula of its own, then the modifiers."""
    for page in library.objectives().values():
        own = [target for target, variant in page.variants.items() if variant.formula]
        for target in dict.fromkeys([page.targets[0], *own]):
            yield page.id, target
    yield from MODIFIED
