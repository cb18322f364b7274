"""Tables whose labels come with a treatment, an error bar, tries or a late entry."""

import numpy as np
import pytest

from recipe.errors import InputError

ROWS = 3000


def named(*columns):
    return {"columns": {name: name for name in columns}}


def trial_table():
    rng = np.random.default_rng(0)
    x = rng.normal(size=ROWS)
    chance = 1 / (1 + np.exp(-x / 2))
    treated = rng.random(ROWS) < chance
    y = 2 * x + treated * (1 + x / 2) + rng.normal(0, 0.5, ROWS)
    return {"x": x, "y": y, "treated": treated, "treatment_chance": chance, "baseline": 2 * x + 0.5}


def test_an_effect_with_a_baseline_of_either_sign(validate):
    columns = named("treated", "treatment_chance", "baseline")
    found = validate({"target": "real", "goal": "effect"}, trial_table(), **columns)
    assert found.fits[0].coefficients == pytest.approx({"intercept": 1, "x": 0.5}, abs=0.07)
    with pytest.raises(InputError, match="is not above 0 and below 1"):
        validate({"target": "real", "goal": "effect"}, trial_table() | {"treatment_chance": 1}, **columns)


def test_labels_that_an_error_took_below_zero_are_kept(validate):
    rng = np.random.default_rng(0)
    x = rng.normal(size=ROWS)
    table = {"x": x, "y": rng.lognormal(x / 2, 0.7) + rng.normal(size=ROWS), "label_variance": 1}
    answers = {"target": "positive", "labels": "error_bar", "goal": "quantile", "level": 0.9}
    found = validate(answers, table, **named("label_variance"))
    assert (found.rows, found.measure) == (ROWS, "log score")
    assert "nan" not in " ".join(each.message for each in found.findings).split()
    right = {"intercept": 0, "x": 0.5, "log_scale:intercept": np.log(0.7)}
    assert found.fits[0].coefficients == pytest.approx(right, abs=0.07)


@pytest.mark.parametrize("target", ["count", "fraction"])
def test_a_quantile_of_successes_is_scored_against_the_label(validate, target):
    rng = np.random.default_rng(0)
    x, tries = rng.normal(size=ROWS), rng.integers(200, 900, ROWS)
    hits = rng.binomial(tries, 1 / (1 + np.exp(1 - x)))
    table = {"x": x, "y": hits / tries if target == "fraction" else hits, "trials": tries}
    answers = {"target": target, "labels": "successes", "goal": "quantile", "level": 0.8, "spread": "steady"}
    found = validate(answers, table, **named("trials"))
    assert float(found.scores[0].diagnostic.removeprefix("covers ")[:-1]) == pytest.approx(81, abs=2.5)


def test_hazards_with_late_entry(validate):
    rng = np.random.default_rng(0)
    y, cutoff = rng.geometric(0.3, ROWS), rng.integers(0, 3, ROWS)
    table = {"x": rng.normal(size=ROWS), "y": np.minimum(y, 5), "event": y <= 5, "cutoff": cutoff}
    answers = {"target": "duration", "labels": ["truncated", "lower_bound"], "goal": "distribution"}
    seen = {name: column[y > cutoff] for name, column in table.items()}
    found = validate(answers, seen, **named("event", "cutoff")).fits[0].coefficients
    hazards = [1 / (1 + np.exp(-found[f"z[{period}]:intercept"])) for period in range(5)]
    assert hazards == pytest.approx([0.3] * 5, abs=0.05)


@pytest.mark.parametrize("seed", range(6))
def test_the_worst_misses(validate, seed):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=ROWS)
    found = validate(
        {"target": "real", "goal": "cost", "worst_share": 0.1}, {"x": x, "y": x + rng.exponential(size=ROWS)}
    )
    low, high = -np.log([0.95, 0.05])
    right = {"intercept": (low + high) / 2, "x": 1, "threshold:intercept": (high - low) / 2}
    assert found.fits[0].coefficients == pytest.approx(right, abs=0.1)


def test_concordance_counts_only_pairs_that_were_at_risk_together(validate):
    """The riskier kind joins later, so its recorded times are the longer."""
    rng = np.random.default_rng(0)
    x = rng.integers(2, size=800)
    cutoff = x * rng.uniform(2, 6, 800)
    table = {"x": x, "y": cutoff + rng.exponential(8 / 3**x), "cutoff": cutoff, "event": 1}
    answers = {"target": "duration", "labels": ["truncated", "lower_bound"], "goal": "order"}
    assert validate(answers, table, **named("event", "cutoff")).scores[0].score < 0.48
