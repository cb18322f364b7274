"""A decision that is read off a fitted distribution: against scipy, and in each framework."""

import tracemalloc
from dataclasses import dataclass
from types import ModuleType

import numpy as np
import pytest
from scipy import optimize, stats

from recipe import api

LEVELS = (np.arange(400_000) + 0.5) / 400_000
CENSORED = {"labels": "lower_bound"}
SQUARED = {"goal": "cost", "cost_shape": "squared", "cost_under": 20, "cost_over": 1}
FORMULA = {"goal": "cost", "cost_formula": "where(y > z, 4 * (y - z), (z - y)**2 / 10)"}
WEARS = {"target": "duration", "spread": "wear_out"}
# The answers, some outputs far from those that the checks try, and the distribution that they stand for.
FITTED = {
    "gaussian": ({"target": "real", "spread": "varying"}, [-700, np.log(31)], stats.norm(-700, 31)),
    "logistic": ({"target": "real", "spread": "long_tails"}, [40, np.log(3)], stats.logistic(40, 3)),
    "lognormal": (
        {"target": "positive", "spread": "skewed"},
        [5, np.log(0.8)],
        stats.lognorm(0.8, 0, np.e**5),
    ),
    "weibull": (
        {"target": "duration", "spread": "wear_out"},
        [np.log(900), np.log(1.4)],
        stats.weibull_min(1.4, 0, 900),
    ),
    "log-logistic": (
        {"target": "duration", "spread": "early_peak"},
        [4, -1.5],
        stats.fisk(np.e**1.5, 0, np.e**4),
    ),
    "few": ({"target": "count", "labels": "truncated"}, [np.log(0.7)], stats.poisson(0.7)),
    "many": ({"target": "count", "labels": "truncated"}, [np.log(4e4)], stats.poisson(4e4)),
}
COSTS = {
    "squared": (SQUARED, lambda y, z: np.where(y > z, 20, 1) * (y - z) ** 2),
    "formula": (FORMULA, lambda y, z: np.where(y > z, 4 * (y - z), (z - y) ** 2 / 10)),
    "tolerance": ({"goal": "cost", "tolerance": 2}, lambda y, z: abs(y - z) > 2),
    "ceiling": ({"goal": "cost", "ceiling": 45}, lambda y, z: (np.minimum(y, 45) - min(z, 45)) ** 2),
}


def exported(answers, folder, to="numpy"):
    api.new(CENSORED | answers).save(folder / "a.yaml", overwrite=True)
    module = ModuleType("exported")
    exec(api.export(folder / "a.yaml", to), module.__dict__)
    return module


def predicted(module, outputs, dtype=np.float64):
    return module.predict(*(np.array([each], dtype) for each in outputs))[0]


@pytest.mark.parametrize("cost", COSTS)
@pytest.mark.parametrize("family", FITTED)
def test_no_action_is_cheaper(family, cost, tmp_path):
    (answers, outputs, truth), (goal, costs) = FITTED[family], COSTS[cost]
    module, values = exported(answers | goal, tmp_path), truth.ppf(LEVELS)
    rivals = np.r_[truth.ppf(np.linspace(0.001, 0.999, 60)), 45]
    expected = [costs(values, action).mean() for action in rivals]
    for dtype in (np.float64, np.float32):
        found = costs(values, predicted(module, outputs, dtype)).mean()
        assert found - min(expected) <= 2e-3 * (np.median(expected) - min(expected)) + 1e-5


@pytest.mark.parametrize("mean", [0.02, 3, 180, 5e3, 2e6])
def test_the_quantiles_of_counts(mean, tmp_path):
    levels, truth = [0.05, 0.45, 0.9, 0.999], stats.poisson(mean)
    module = exported(
        {"target": "count", "labels": "truncated", "goal": "quantiles", "levels": levels}, tmp_path
    )
    for dtype in (np.float64, np.float32):
        room = 0 if mean < 200 else 0.015 * truth.std()
        assert predicted(module, [np.log(mean)], dtype) == pytest.approx(truth.ppf(levels), abs=room)


def test_an_exponential_cost_is_infinite_under_tails_too_heavy_for_it(tmp_path):
    module = exported({"target": "real", "spread": "long_tails", "goal": "cost", "steepness": -0.5}, tmp_path)
    values = stats.logistic(7, 0.6).ppf(LEVELS)
    best = optimize.minimize_scalar(lambda z: np.mean(np.exp((values - z) / 2) - (values - z) / 2)).x
    assert predicted(module, [7, np.log(0.6)]) == pytest.approx(best, abs=1e-3)
    assert predicted(module, [7, np.log(2.1)]) == np.inf


@pytest.mark.parametrize("goal", [SQUARED, {"goal": "cost", "cost_formula": "(y - z)**2"}], ids=str)
def test_a_cost_with_no_finite_mean_gives_no_number(goal, tmp_path):
    module = exported({"target": "duration", "spread": "early_peak"} | goal, tmp_path)
    assert np.isfinite(predicted(module, [4, -1]))
    assert predicted(module, [4, 0.1]) == np.inf


GOALS = [SQUARED, FORMULA, {"goal": "cost", "tolerance": 2}, {"goal": "interval"}, {"goal": "ratio"}]


@pytest.mark.parametrize("goal", GOALS, ids=str)
@pytest.mark.parametrize(
    ("answers", "shapes"),
    [
        ({"target": "positive", "spread": "skewed"}, [(130,)] * 2),
        ({"target": "nonnegative", "spread": "extra_zeros"}, [(130,)] * 3),
        ({"target": "count", "labels": "truncated"}, [(130,)]),
        ({"target": "duration", "spread": "no_shape"}, [(130, 9)]),
    ],
    ids=str,
)
def test_every_framework_decides_alike(answers, shapes, goal, tmp_path):
    import jax.numpy as jnp
    import torch

    rng = np.random.default_rng(0)
    outputs = [rng.uniform(-1, 0.2, shape).astype("float32") for shape in shapes]
    outputs[0] += 3 * (len(shapes[0]) == 1)
    modules = {
        to: exported(answers | goal, tmp_path, to)
        for to in ("numpy", "torch", "jax", "keras", "lightgbm")[: 5 - (len(shapes[0]) > 1)]
    }
    right = modules["numpy"].predict(*outputs)
    stacked = np.column_stack(outputs)
    found = [
        modules["torch"].predict(*map(torch.tensor, outputs)),
        modules["jax"].predict(*map(jnp.asarray, outputs)),
        modules["keras"].predict(stacked),
    ]
    if "lightgbm" in modules:
        found.append(modules["lightgbm"].predict(stacked.squeeze(), np.zeros(len(outputs))))
    for each in found:
        assert np.asarray(each) == pytest.approx(right, rel=0.01)
    assert modules["numpy"].predict(*(each[-1:] for each in outputs))[0] == pytest.approx(right[-1])
    if len(shapes[0]) == 1 and right.ndim == 1:  # One number for each row may be laid out in any way.
        as_table = modules["torch"].predict(*(torch.tensor(each).view(2, 65) for each in outputs))
        assert as_table.numpy() == pytest.approx(right.reshape(2, 65), rel=0.01)


def test_many_rows_are_decided_in_little_memory(tmp_path):
    module, z = exported({"target": "real"} | FORMULA, tmp_path), np.linspace(0, 1, 3000)
    batch, evaluator = {"z": z, "log_scale": z}, api.evaluator(tmp_path / "a.yaml")
    tracemalloc.start()
    assert module.predict(z, z) == pytest.approx(evaluator.predict(batch))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3e8  # All at once, each table would take 800 MB.


@pytest.mark.parametrize(
    ("answers", "outputs", "best"),
    [
        ({"target": "real", "cost_formula": "where(abs(y - z) > 5, 1, 0)"}, [100, 0], 100),
        ({"target": "real", "cost_formula": "relu(abs(y - z) - 4)**2"}, [100, 0], 100),
        ({"target": "real", "cost_formula": "(y - z - 20)**2"}, [100, 0], 80),
        ({"target": "real", "cost_formula": "(y - z - 20)**2"}, [100, -4], 80),
        ({"target": "real", "cost_formula": "(y - z)**2 + 0.5 * z**2"}, [150, 0], 100),
        ({"target": "positive", "cost_formula": "abs(y - 14 - z)"}, [np.log(30), -3], 16),
        ({"target": "positive", "cost_formula": "abs(z - 2 * y)"}, [np.log(30), -3], 60),
        ({"target": "positive", "tolerance": "10%"}, [np.log(100), 0], 100),
        (
            WEARS | {"cost_formula": "where(z > 0, 200, 0) + where(y > z, 4 * (y - z), z - y)"},
            [np.log(40), 0],
            0,
        ),
        ({"target": "positive", "tolerance": "10%"}, [np.log(100), np.log(0.02)], 100),
        (
            {"target": "positive", "spread": "wear_out", "cost_shape": "worst_case"},
            [np.log(1e10), np.log(1.5)],
            1.1135e10,
        ),
    ],
    ids=str,
)
def test_the_best_action_is_found_wherever_it_lies(answers, outputs, best, tmp_path):
    module = exported({"goal": "cost"} | answers, tmp_path)
    for dtype in (np.float64, np.float32):
        assert predicted(module, outputs, dtype) == pytest.approx(
            best, rel=0.02 if "%" in str(answers) else 3e-3
        )


@pytest.mark.parametrize("cost", [{"tolerance": 2}, {"cost_formula": "where(y == z, 0, 1)"}], ids=str)
def test_an_action_on_counts_is_a_count(cost, tmp_path):
    module = exported({"target": "count", "labels": "truncated", "goal": "cost"} | cost, tmp_path)
    means = np.arange(3.3, 1000, 7)
    found = module.predict(np.log(means))
    assert not (found % 1).any()
    assert found == pytest.approx(means, abs=2.5)


@pytest.mark.parametrize(
    ("goal", "cost", "shape"),
    [
        (
            {"goal": "cost", "cost_formula": "where(y < z, 10, 1) / min(y, z)"},
            lambda y, z: np.where(y < z, 10, 1) / np.minimum(y, z),
            3,
        ),
        *(({"judged_by": "mape"}, lambda y, z: abs(y - z) / y, shape) for shape in (1.05, 1.2, 2)),
    ],
)
def test_a_cost_that_explodes_near_zero(goal, cost, shape, tmp_path):
    values = stats.weibull_min(shape, 0, 1000).ppf(LEVELS)
    found = predicted(exported(WEARS | goal, tmp_path), [np.log(1000), np.log(shape)])
    lowest = min(cost(values, action).mean() for action in np.geomspace(1e-3, 3000, 120))
    assert found > 0
    assert cost(values, found).mean() <= 1.005 * lowest


def test_an_action_just_above_zero_is_found(tmp_path):
    """Half of the outcomes are 0 and the rest far above it, so the cost is about z**2 / 2 - 3 * z / 2."""
    cost = {"goal": "cost", "cost_formula": "where(y > z, 3 * (y - z), (z - y)**2)"}
    module = exported({"target": "nonnegative"} | cost, tmp_path)
    assert predicted(module, [9, -1, 0]) == pytest.approx(1.5, rel=3e-3)


def unsoftened(value):
    return np.log(np.expm1(value - 0.001))


SOME_LEVELS = [0.02, 0.3, 0.55, 0.9, 0.995]


@dataclass
class Listed:
    below: np.ndarray  # The chance of less than each count.

    def cdf(self, counts):
        return self.below[counts.astype(int) + 1]

    def ppf(self, level):
        return np.searchsorted(self.below, level) - 1


def expect_quantiles(found, truth):
    """Exact while every count is listed, and otherwise at nearly the right levels."""
    room = 1e-9 if truth.ppf(1 - 1e-9) < 150 else 0.004
    assert (truth.cdf(found) >= np.array(SOME_LEVELS) - room).all()
    assert (truth.cdf(found - 1) <= np.array(SOME_LEVELS) + room).all()


@pytest.mark.parametrize("size", [0.3, 2, 60])
@pytest.mark.parametrize("mean", [0.2, 7, 300, 4e4])
def test_the_quantiles_of_overdispersed_counts(mean, size, tmp_path):
    answers = {"target": "count", "labels": "truncated", "spread": "overdispersed"}
    module = exported(answers | {"goal": "quantiles", "levels": SOME_LEVELS}, tmp_path)
    for dtype in (np.float64, np.float32):
        found = predicted(module, [np.log(mean), unsoftened(1 / size)], dtype)
        expect_quantiles(found, stats.nbinom(size, size / (size + mean)))


@pytest.mark.parametrize("target", ["count", "fraction"])
@pytest.mark.parametrize(
    ("a", "b"),
    [(0.4, 0.6), (2, 30), (1.5, 900), (40, 0.8), (2.94, 0.06), (0.1, 4.9), (200, 9800), (2e7, 9.8e8)],
)
def test_the_quantiles_of_successes_are_in_the_rows_own_tries(a, b, target, tmp_path):
    answers = {"target": target, "labels": "successes", "goal": "quantiles", "levels": SOME_LEVELS}
    module = exported(answers, tmp_path)
    for tries in (1, 12, 140, 5000, 200_000):
        found = predicted(module, [np.log(a / b), np.log(np.expm1(1 / (a + b))), tries])
        chances = stats.betabinom.pmf(np.arange(tries + 1), tries, a, b)
        truth = Listed(np.r_[0, chances.cumsum()] / chances.sum())
        expect_quantiles(np.round(found * (tries if target == "fraction" else 1)), truth)


@pytest.mark.parametrize(("a", "b"), [(0.3, 0.5), (2, 6), (900, 40)])
def test_the_quantiles_of_a_share_in_a_group(a, b, tmp_path):
    answers = {"target": "fraction", "labels": "group_mean", "spread": "bounded", "goal": "quantiles"}
    module = exported(answers | {"levels": SOME_LEVELS}, tmp_path)
    found = module.predict(np.full((1, 1), np.log(a / b)), np.full((1, 1), a + b + np.log(-np.expm1(-a - b))))
    assert stats.beta.cdf(found[0, 0], a, b) == pytest.approx(SOME_LEVELS, abs=2e-3)


@pytest.mark.parametrize("goal", [*GOALS[2:4], {"goal": "cost", "cost_shape": "per_row"}], ids=str)
def test_each_member_of_a_group_gets_the_decision_of_a_single_row(goal, tmp_path):
    import jax.numpy as jnp
    import torch

    answers = {"target": "positive", "spread": "skewed"} | goal
    z, log_scale = np.random.default_rng(0).uniform(-1, 0.2, (2, 70, 2)).astype("float32")
    costs = [np.linspace(1, 9, 70, dtype="float32"), np.ones(70, "float32")]
    costs = costs if goal.get("cost_shape") == "per_row" else []
    single = exported(answers, tmp_path).predict
    right = np.stack([single(z[:, member] + 3, log_scale[:, member], *costs) for member in (0, 1)], axis=1)
    for to, array in {"numpy": np.array, "torch": torch.tensor, "jax": jnp.asarray}.items():
        module = exported(answers | {"labels": "group_total"}, tmp_path, to)
        found = module.predict(*map(array, [z + 3, log_scale, *costs]))
        assert np.asarray(found) == pytest.approx(right, rel=0.01)


def test_the_worst_case_is_infinite_under_a_tail_too_heavy_for_it(tmp_path):
    answers = {"target": "duration", "spread": "early_peak", "goal": "cost", "cost_shape": "worst_case"}
    module = exported(answers, tmp_path)
    mean, variance, skew = stats.fisk(8, 0, 100).stats("mvs")
    best = mean + 2 * np.sqrt(variance) * np.sinh(np.arcsinh(skew / 2) / 3)  # Where the mean cubed miss is 0.
    assert predicted(module, [np.log(100), -np.log(8)]) == pytest.approx(best, rel=2e-3)
    assert predicted(module, [np.log(100), -np.log(4)]) == np.inf


@pytest.mark.parametrize("scale", [1e-3, 1, 1e3])
def test_trees_shrink_the_worst_misses_in_any_units(scale, tmp_path):
    import lightgbm as lgb

    answers = {"target": "real", "labels": "exact", "goal": "cost", "worst_share": 0.1}
    module, rng = exported(answers, tmp_path, "lightgbm"), np.random.default_rng(0)
    x = rng.random((4000, 1))
    y = scale * (3 * x[:, 0] + rng.exponential(size=4000))
    train = module.dataset(x, y, start := module.starting_score(y))
    settings = {"objective": module.objective, "verbose": -1, **module.settings(train, start)}
    found = module.predict(module.raw_scores(lgb.train(settings, train, 200), x), start)
    assert np.sort(np.abs(y - found))[-400:].mean() / scale < 2.1  # The true rule has 2.0, a constant 2.9.


def test_trees_keep_tied_times_tied_under_late_entry(tmp_path):
    answers = {"target": "duration", "labels": ["truncated", "lower_bound"], "goal": "order"}
    module, rng = exported(answers, tmp_path, "lightgbm"), np.random.default_rng(0)
    z, cutoff = rng.normal(size=200), rng.integers(0, 9, 200)
    y, event = cutoff + rng.integers(1, 9, 200), np.ones(200)
    stored = np.float32(y / 10).astype(float)
    assert module.loss(z, stored, cutoff / 10, event) == pytest.approx(module.loss(z, y, cutoff, event))
    with pytest.raises(ValueError, match="at most 10,000 rows"):
        module.loss(*[np.ones(10_001)] * 4)


def test_trees_start_from_the_best_constant_where_all_enter_late(tmp_path):
    answers = WEARS | {"labels": ["truncated", "lower_bound"], "goal": "median"}
    rng, truth = np.random.default_rng(0), stats.weibull_min(9, 0, 80)
    life, entry = truth.rvs(6000, random_state=rng), rng.uniform(60, 74, 6000)
    life, entry = life[life > entry], entry[life > entry]
    columns = np.minimum(life, entry + 25), entry, life < entry + 25
    start = exported(answers, tmp_path, "xgboost").starting_score(*columns)
    assert np.exp(start) == pytest.approx([80, 9], rel=0.06)
    with pytest.raises(ValueError, match="Nobody was watched from age 0"):
        exported(answers | {"spread": "no_shape"}, tmp_path, "xgboost").starting_score(*columns)
