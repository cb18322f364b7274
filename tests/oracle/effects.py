"""The oracle for a treatment's effect, on any target that is one number or a yes or no."""

import numpy as np
from scipy import special, stats

from tests.oracle.fitting import ROWS, expect_near, fit_by_kind, one_of, uniforms

EFFECTS = np.array([0.17, -0.08])  # Of two kinds of row, in units of the outcome's size.
# Each draws outcomes with a given mean, which lies from 0.1 to 0.9 times the size.
OUTCOMES = {
    "real": (300, lambda mean: stats.gumbel_r(mean - 20 * np.euler_gamma, 20)),
    "positive": (300, lambda mean: stats.gamma(9, scale=mean / 9)),
    "duration": (40, lambda mean: stats.gamma(4, scale=mean / 4)),
    "nonnegative": (9, stats.poisson),
    "count": (30, stats.poisson),
    "fraction": (1, lambda mean: stats.beta(12 * mean, 12 * (1 - mean))),
    "binary": (1, stats.bernoulli),
}


def judge(answers, export):
    """Rows with higher outcomes are treated more often, so the arms differ by far more than the effect."""
    size, outcome = OUTCOMES[answers["target"]]
    u_kind, u_level, u_arm, u_outcome = uniforms(4, 4 * ROWS)
    kinds, level = one_of([0, 1], u_kind), 0.2 + 0.5 * u_level
    chance = special.expit(4 * (u_level - 0.7))
    treated = u_arm < chance
    y = outcome(size * (level + treated * EFFECTS[kinds])).ppf(u_outcome)
    # The baseline is a rough one, as any fitted one is.
    columns = {"y": y, "treated": treated, "treatment_chance": chance, "baseline": size * (0.1 + 0.8 * level)}
    found = export.predict(fit_by_kind(export, columns, kinds, [{"z": np.zeros(2)}]))
    expect_near("the effect", found, size * EFFECTS, y.std() / np.sqrt(ROWS))
