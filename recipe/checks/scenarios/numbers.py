"""Trials for a target that is one number."""

from dataclasses import replace
from functools import partial

import numpy as np

from recipe.checks.expectations import Expectations
from recipe.checks.findings import figure, figures
from recipe.checks.scenarios import observing
from recipe.checks.scenarios.judging import judge
from recipe.checks.trials import Fit, Trial
from recipe.formula.kernels import Array
from recipe.targets import populations
from recipe.targets.populations import Population
from recipe.targets.structures import Signature

PARTIAL = ("lower_bound", "upper_bound", "interval", "truncated")
UNDER_SKEW = "on skewed data it is pulled off what you asked for, which is the price of ignoring extremes"


def in_periods(signature: Signature, expected: Expectations) -> bool:
    """The model has one output for each period of time."""
    by_period = signature.target == "duration" and bool(signature.outputs[signature.first])
    return by_period and expected.goal not in ("interval", "quantiles", "samples")


def scales(signature: Signature) -> list[float]:
    """Far apart, and around the loss's own constants. Models with several outputs are solved less widely."""
    if signature.target == "angle":
        return [1]
    found = [1e-3, 1e3, 1e6] if signature.one_number else [30]
    if signature.one_number:
        found += [mark * 10 for mark in signature.landmarks if mark > 1e5]
        found += [mark for mark in signature.landmarks if 1e-4 <= mark <= 1e5 and not 0.3 < mark < 3]
    if signature.target == "fraction":
        found = [scale for scale in found if scale < 1]
    if signature.target == "count":
        found = [float(np.round(scale)) for scale in found if scale >= 2]
    return [1, *sorted(set(found))]


def trial_on(
    population: Population, signature: Signature, expected: Expectations, assumed: bool = False
) -> Trial:
    data, weights = observing.observe(
        population, expected, signature.structure.whole, in_periods(signature, expected)
    )
    name = population.name
    setting = f"On {name}" if name.endswith(",") else f"On {name} with mean {figure(population.mean)}"
    if signature.target == "angle":
        setting = "On directions that straddle the point where the circle closes"
    if expected.observed in observing.HOW:
        setting = f"{setting.rstrip(',')}, {observing.HOW[expected.observed]},"
    return Trial(setting, data, weights, partial(judge, population, expected, assumed))


def _at_every_scale(bases: list[Population], signature: Signature, expected: Expectations) -> list[Trial]:
    return [
        replace(trial_on(base.scaled(scale), signature, expected), rescaled=scale != 1)
        for scale in scales(signature)
        for base in (bases if scale == 1 else bases[1:] or bases)
    ]


def _cost_trials(signature: Signature, expected: Expectations) -> list[Trial]:
    """Around the cost's own constants, since it need not mean anything far from them."""
    marks = [
        abs(value) for value in expected.cost_params.values() if isinstance(value, int | float) and value
    ]
    unit = 1 / marks[0] if "steepness" in expected.cost_params else marks[0] if marks else 1
    bases = [populations.lognormal(0, 0.6), populations.humps().scaled(0.2)]
    if signature.target == "count":
        found = [populations.counts(min(2 * unit, 50), 2), populations.counts(min(6 * unit, 90), 8)]
    elif signature.target == "fraction":
        found = populations.family("bounded", "fraction")
    elif expected.percent:
        found = [
            replace(base, atoms=base.atoms ** (power * min(unit, 0.3))) for base in bases for power in (1, 3)
        ]
    else:
        found = [base.scaled(scale * unit) for base in bases for scale in (1, 3)]
    if expected.surrogate and signature.target != "count":
        found = [population.finer() for population in found]
    strict = [trial_on(population, signature, replace(expected, surrogate=False)) for population in found]
    if not expected.surrogate:
        return strict
    near = "its best action is close to the cheapest, and not exactly it"
    return [trial_on(each, signature, expected) for each in found] + [
        replace(each, limit=near) for each in strict
    ]


def _with_exposure(signature: Signature, expected: Expectations, spread: str) -> list[Trial]:
    exposures = (0.25, 1.0)
    if signature.target == "count":
        groups = [populations.family(spread or "steady", "count", exposure)[0] for exposure in exposures]
        truth = populations.family(spread or "steady", "count")[0]
    else:
        # Short exposures often run at a different rate, and the total must still come out right.
        base = populations.skewed(signature.target)[-1]
        groups, truth = [base.scaled(0.25 * 3), base], base.scaled(1.75 / 1.25)
    parts = []
    for exposure, group in zip(exposures, groups, strict=True):
        data, weights = observing.observe(group, expected, signature.structure.whole, False)
        parts.append((data | {"exposure": np.array(exposure)}, weights))
    setting = f"On rows with exposures of 0.25 and 1, at an overall rate of {figure(truth.mean)},"
    return [Trial(setting, *observing.stacked(parts), partial(judge, truth, expected, False))]


def _successes(signature: Signature, expected: Expectations) -> list[Trial]:
    def on(rate: float) -> Trial:
        parts = []
        for tries in (5, 40):
            group = populations.binomial(tries, rate)
            y = group.atoms / (tries if signature.target == "fraction" else 1)
            parts.append(({"y": y, "trials": np.array(tries)}, group.weights))
        truth = populations.points("", [0, 1], [1 - rate, rate])
        judged = partial(judge, truth, replace(expected, goal="mean"), False)
        return Trial(f"On 5 or 40 tries at a rate of {rate}", *observing.stacked(parts), judged)

    return [on(0.05), on(0.7)]


def _groups(signature: Signature, expected: Expectations) -> list[Trial]:
    """Two kinds of member, mixed in different proportions."""
    true = np.array([0.2, 0.8] if signature.target == "fraction" else [2.0, 8])
    members = np.array([[0, 0, 0, 1], [0, 1, 1, 1], [0, 1, 0, 0]])
    mask = np.array([[1, 1, 1, 1], [1, 1, 1, 0], [1, 1, 0, 0]], bool)
    y = (true[members] * mask).sum(axis=1) / (mask.sum(axis=1) if expected.observed == "group_mean" else 1)
    shape, z = signature.outputs[signature.first], signature.first

    def judged(fit: Fit) -> str | None:
        found = fit.prediction[[0, 3]] if shape else fit.predictions
        return None if np.allclose(found, true, 1e-3) else f"it predicts {figures(found)} for them"

    setting = f"On groups that mix members worth {figures(true)}"
    if shape == (4,):
        return [Trial(setting, {"y": y, "mask": mask}, np.ones(3), judged, cells={z: members})]
    return [
        Trial(
            setting, {"y": np.repeat(y, mask.sum(axis=1))}, np.ones(mask.sum()), judged, kinds=members[mask]
        )
    ]


def _competing(signature: Signature) -> list[Trial]:
    shape = signature.outputs[signature.first]
    steps, causes = shape if len(shape) == 2 else (4, 2)
    hazards = (0.1 + 0.25 * ((np.arange(steps)[:, None] + 2 * np.arange(causes)) % 3) / 2) / causes
    alive = np.r_[1, np.cumprod(1 - hazards.sum(axis=1))]
    ends = alive[:-1, None] * hazards
    parts = []
    for last in (steps // 2, steps):
        period, cause = np.indices((last, causes)).reshape(2, -1)
        parts.append(({"y": period + 1.0, "event": cause + 1.0}, ends[:last].ravel()))
        parts.append(({"y": np.array(last), "event": np.zeros(1)}, alive[last : last + 1]))
    true = ends.cumsum(axis=0).T

    def judged(fit: Fit) -> str | None:
        if fit.prediction.shape != true.shape:
            return "it gives no chance for each ending and period"
        if np.allclose(fit.prediction, true, atol=5e-3):
            return None
        return f"it gives final chances of {figures(fit.prediction[:, -1])} for a true {figures(true[:, -1])}"

    return [Trial(f"On {causes} endings that rule each other out", *observing.stacked(parts), judged)]


def _lifetime_order(expected: Expectations) -> list[Trial]:
    """The group that lives longest is also watched for the shortest time."""
    means = np.array([2.0, 4, 8])
    times: Array = np.outer(means, -np.log1p(-(np.arange(16) + 0.5) / 16))
    caps = np.array([[9.0], [9], [2]]) if expected.observed == "lower_bound" else np.full((3, 1), 1e3)
    data = {"y": np.minimum(times, caps).ravel(), "event": (times < caps).ravel(), "cap": caps.repeat(16)}

    def judged(fit: Fit) -> str | None:
        found = fit.predictions
        return None if found.ndim == 1 and (np.diff(found) > 0).all() else f"it scores them {figures(found)}"

    return [
        Trial(
            "On groups that last 2, 4 and 8 on average",
            data,
            np.ones(48),
            judged,
            kinds=np.arange(3).repeat(16),
        )
    ]


def trials(signature: Signature, expected: Expectations, spread: str = "") -> list[Trial]:
    """With `spread`, the data follows that family. Otherwise it may follow anything."""
    target = signature.target
    if expected.observed == "competing":
        return _competing(signature)
    if expected.goal == "order":
        return _lifetime_order(expected)
    if expected.observed in ("group_mean", "group_total"):
        return _groups(signature, expected)
    if expected.observed == "successes":
        return _successes(signature, expected)
    if expected.exposure:
        return _with_exposure(signature, expected, spread)
    if expected.row_costs:
        found = []
        for under, over in ((3, 1), (1, 4)):
            here = replace(expected, goal="quantile", levels=(under / (under + over),), row_costs=False)
            costs = {"under_cost": np.array(under), "over_cost": np.array(over)}
            for trial in trials(signature, here, spread)[:2]:
                setting = f"With costs of {under} and {over}, o{trial.setting[1:]}"
                found.append(replace(trial, setting=setting, data=trial.data | costs))
        return found
    if in_periods(signature, expected):
        return [trial_on(populations.periods(signature.outputs[signature.first][0]), signature, expected)]
    if spread:
        return [
            trial_on(each, signature, expected, assumed=True) for each in populations.family(spread, target)
        ]
    if expected.goal == "mode":
        return [trial_on(populations.bridged().scaled(scale), signature, expected) for scale in (1, 10)]
    if expected.goal == "cost":
        return _cost_trials(signature, expected)
    found = _at_every_scale(list(populations.skewed(target)), signature, expected)
    if expected.goal in ("median", "quantile", "quantiles", "interval"):
        edges = populations.knife_edges(expected.levels or (0.5,), target)
        found += [
            replace(trial_on(each, signature, expected), rescaled=bool(place))
            for place, each in enumerate(edges)
        ]
    if expected.extremes_are_errors and expected.goal in ("mean", "median"):
        even = _at_every_scale([populations.symmetric(target)], signature, expected)
        # These atoms lie closer than any constant of the loss, or it could settle between two of them.
        step = (
            1 if target == "count" else min([1, *(mark for mark in signature.landmarks if mark > 1e-4)]) / 20
        )
        even.append(
            trial_on(populations.finely_symmetric(target).scaled(step), signature, expected, assumed=True)
        )
        return even + [replace(trial, limit=UNDER_SKEW) for trial in found]
    return found
