"""Oracles for targets that are one number."""

from dataclasses import replace
from itertools import product

import numpy as np
from scipy import optimize, stats

from tests.oracle.fitting import (
    ROWS,
    SEED,
    draw_class,
    expect_between,
    expect_equal,
    expect_near,
    expect_order,
    fit_by_kind,
    labels_of,
    one_of,
    oracle_for,
    past_kinks,
    plain_descent,
    share_error,
    simplex,
    uniforms,
)
from tests.oracle.populations import GROUPED, PERIODS, TRIES, as_distribution, population
from tests.oracle.recordings import recorded

TARGETS = ("real", "positive", "nonnegative", "count", "fraction", "duration", "angle")
SCENARIOS = 5
UNSTATED_COVERAGE = 0.8  # What the wizard says it takes.
NODES = (np.arange(2**14) + 0.5) / 2**14  # Of the midpoint rule, over levels.
RESAMPLES = 16  # They give a standard error to within a fifth.
KINK = 0.002  # Of a standard deviation: how near an optimizer gets to a whole number at which a loss bends.
ROW_COSTS = ((5.5, 1.5), (1, 2.6))  # Of too low and too high, on two kinds of row.

# Each cost formula that is typed here, beside the same in numpy.
FORMULA = "where(y > z, 7 * (y - z), (z - y)**2)"
WRONG_SIGN = "where(y * z < 0, 10, 1) * abs(y - z)"
FORMULAS = {
    FORMULA: lambda y, z: np.where(y > z, 7 * (y - z), (z - y) ** 2),
    WRONG_SIGN: lambda y, z: np.where(y * z < 0, 10, 1) * np.abs(y - z),
}


def own_numbers(answers):
    """What to type in place of the wizard's examples."""
    truth = population(answers)
    return {
        "level": 0.83,
        "levels": [0.15, 0.55, 0.93],
        "coverage": 0.72,
        "keep_rate": 0.125,
        "largest_real": round(float(np.abs(truth.ppf([1e-9, 1 - 1e-9])).max()) * 20),
        "typical_error": round(float(truth.std()), 2),
        "cost_under": 6.5,
        "cost_over": 1.5,
        "worst_share": 0.14,
        "steepness": 0.017,
        "cost_wrong_sign": 7,
        "cost_overshoot": 2.2,
        "tolerance": 0.22 if answers.get("errors") == "percent" else round(0.45 * float(truth.std()), 2),
        "ceiling": round(float(truth.ppf(0.7)), 2),
        "cost_formula": FORMULA,
    }


def _starts(export, y, kinds, width):
    """Rough guesses from the labels. An output may be the value, its log, or something else."""
    levels = (np.arange(width) + 0.5) / width
    typical = np.quantile(y, levels) if width > 1 else np.median(y)
    low, high = np.quantile(y, [0.1, 0.9])
    guesses = {
        "z": [0, typical, np.log(np.abs(typical) + 0.5)],
        "threshold": [high - low, 1],
        "log_size": [np.log(np.abs(y).mean())],
        "log_scale": [-0.5, -2, np.log(high - low + 1) - 1],
    }
    tables = {
        name: [
            np.full((kinds, width) if width > 1 else kinds, each, float) for each in guesses.get(name, [0])
        ]
        for name in export.outputs
    }
    return [dict(zip(tables, each, strict=True)) for each in product(*tables.values())]


def _predicted(export, tables, rows):
    """For each kind."""
    known = {name: rows.columns[name][:1] for name in ("under_cost", "over_cost") if name in rows.columns}
    if rows.kinds.ndim == 2:  # A group with one member of each kind.
        return export.predict({name: table[None] for name, table in tables.items()} | known)[0]
    return export.predict(tables | known | {"trials": np.array([TRIES])})


def _is_plausible(export, start, rows):
    """Read as a log, a typical value is astronomic, and a capped loss is flat out there."""
    with np.errstate(all="ignore"):
        return np.all(np.abs(_predicted(export, start, rows)) <= 10 * np.abs(rows.columns["y"]).max())


def _width(answers, export):
    """The length of the outputs for one row, which is the modeler's to choose."""
    if not export.outputs["z"] or answers.get("labels") in GROUPED:
        return 1
    if export.loss == "discrete_hazard":
        return PERIODS
    if export.loss == "gaussian_mixture":
        return 2
    return len(_levels(answers))


def fitted(answers, export, rows):
    if export.loss == "relaxed_cost":
        return fit_by_kind(export, rows.columns, rows.kinds, [{"z": np.zeros(1)}], plain_descent)
    starts = _starts(export, rows.columns["y"], len(rows.populations), _width(answers, export))
    starts = [start for start in starts if _is_plausible(export, start, rows)]
    # Above every cap the loss is flat, as its design warns, and a line search may leap there.
    method = plain_descent if "known_cap" in export.modifiers else past_kinks
    method = simplex if export.loss == "cvar" else method
    return fit_by_kind(export, rows.columns, rows.kinds, starts, method)


def _first(answers, export, rows):
    """The prediction for the first kind of row."""
    return _predicted(export, fitted(answers, export, rows), rows)[0]


def _levels(answers):
    goal = answers["goal"]
    if goal == "interval":
        coverage = answers["coverage"] if answers["coverage"] != "not_sure" else UNSTATED_COVERAGE
        return np.array([1 - coverage, 1 + coverage]) / 2
    if goal == "samples":
        return (np.arange(SCENARIOS) + 0.5) / SCENARIOS  # Each stands for an equal slice of the outcomes.
    if goal == "cost":
        return answers["cost_under"] / (answers["cost_under"] + answers["cost_over"])
    return np.array(
        {"median": 0.5, "quantile": answers.get("level"), "quantiles": answers.get("levels")}[goal]
    )


def _expect_quantile(found, truth, level):
    error, slack = share_error(level), KINK * truth.std()
    low, high = truth.ppf(level - error) - slack, truth.ppf(level + error) + slack
    expect_between(f"the {np.round(level, 3)} quantile", found, low, high)


def quantiles(answers, export):
    rows = recorded(answers)
    _expect_quantile(_first(answers, export, rows), rows.populations[0], _levels(answers))


def scenarios(answers, export):
    """Of any number. Each stands for an equal slice of the outcomes."""
    rows = recorded(answers)
    found = _first(answers, export, rows)
    assert len(found) > 2
    _expect_quantile(found, rows.populations[0], (np.arange(len(found)) + 0.5) / len(found))


def mean(answers, export):
    rows = recorded(answers)
    tables = fitted(answers, export, rows)
    if answers["target"] == "angle":
        return _expect_direction(export.predict(tables)[0], rows.populations[0])
    found = _predicted(export, tables, rows)
    if answers.get("labels") == "successes":
        found = found * TRIES
    means, deviations = np.transpose([(each.mean(), each.std()) for each in rows.populations])
    return expect_near("the mean", found, means, deviations / np.sqrt(ROWS))


def _expect_direction(found, truth):
    arrows = np.exp(1j * truth.ppf(NODES))
    average = arrows.mean()
    error = (arrows / average).imag.std() / np.sqrt(ROWS)
    expect_near("the turn from the mean direction", np.angle(np.exp(1j * found) / average), 0, error)


def ratio(answers, export):
    """The geometric mean. Where zeros are possible, the design says that it is that of 1 + y."""
    rows = recorded(answers)
    shift = 1 if answers["target"] in ("nonnegative", "count") else 0
    logs = np.log(shift + rows.populations[0].ppf(NODES))
    found = np.log(shift + _first(answers, export, rows))
    expect_near("the log of the prediction", found, logs.mean(), logs.std() / np.sqrt(ROWS))


def distribution(answers, export):
    rows = recorded(answers)
    truth, found = rows.populations[0], as_distribution(export, fitted(answers, export, rows))
    values = truth.ppf(np.linspace(0.02, 0.98, 25))
    gap = np.abs(found.cdf(values) - truth.cdf(values)).max()
    expect_near("the largest gap between the CDFs", gap, 0, share_error(0.5))


def mode(answers, export):
    rows = recorded(answers)
    truth, found = rows.populations[0], _first(answers, export, rows)
    if not hasattr(truth, "centers"):  # One peak, on which any value nearly as likely will do.
        highest = truth.pdf(truth.ppf(NODES)).max()
        return expect_near("the density there, over the peak's", truth.pdf(found) / highest, 1, 0.05)
    peak = np.argmin(np.abs(truth.centers - found))
    error = truth.widths[peak] / np.sqrt(ROWS * truth.weights[peak])
    return expect_near("the likely value", found, truth.centers[peak], error)


def _cheapest(cost, values):
    """For a cost with one valley."""
    bounds = np.quantile(values, [0.001, 0.999])
    options = {"xatol": 1e-6 * np.ptp(bounds)}
    return optimize.minimize_scalar(lambda z: cost(values, z).mean(), bounds=bounds, options=options).x


def expect_cheapest(found, truth, cost):
    """The action itself, within the spread of the cheapest actions on independent samples."""
    values = truth.ppf(NODES)
    samples = np.random.default_rng(SEED).choice(values, (RESAMPLES, ROWS))
    error = np.std([_cheapest(cost, sample) for sample in samples]) + KINK * truth.std()
    expect_near("the cheapest action", found, _cheapest(cost, values), error)


def expect_as_cheap(found, truth, cost):
    """For a cost with steps, whose stand-in promises nearly the lowest cost and not the same action."""
    values = truth.ppf(NODES)
    # A grid passes over lone points, which no model could hit: exactly 0 never has the wrong sign.
    actions = np.linspace(*truth.ppf([0.005, 0.995]), 400)
    best = min(actions, key=lambda z: cost(values, z).mean())
    lowest = cost(values, best)
    highest = lowest.mean() + lowest.std() / np.sqrt(ROWS)
    expect_between(f"the cost of {found:.5g}, against {best:.5g},", cost(values, found).mean(), 0, highest)


def expectile(answers, export):
    rows, level = recorded(answers), answers["level"]
    found = _first(answers, export, rows)
    expect_cheapest(found, rows.populations[0], lambda y, z: np.where(y > z, level, 1 - level) * (y - z) ** 2)


def direction(answers, export):
    """The values are moved until a few more than half lie on one side of zero."""
    rows = recorded(answers)
    for level, likelier in ((0.46, 1), (0.54, -1)):
        offset = rows.populations[0].ppf(level)
        if answers.get("labels") == "group_total":
            offset = offset * rows.columns["mask"].sum(axis=1)
        moved = {name: rows.columns[name] - offset for name in rows.columns.keys() & {"y", "cap", "cutoff"}}
        found = _first(answers, export, replace(rows, columns=rows.columns | moved))
        expect_equal("the sign", np.sign(found), likelier)


def by_metric(answers, export):
    rows = recorded(answers)
    scores = {
        "mape": lambda y, z: np.abs(y - z) / y,
        "smape": lambda y, z: np.abs(y - z) / (y + z),
        "rmsle": lambda y, z: (np.log1p(y) - np.log1p(z)) ** 2,
    }
    found = _first(answers, export, rows)
    # Between whole periods sMAPE has several valleys.
    expect = (
        expect_as_cheap
        if answers["goal"] == "smape" and answers.get("spread") == "no_shape"
        else expect_cheapest
    )
    expect(found, rows.populations[0], scores[answers["goal"]])


def _stated_cost(answers):
    percent = answers.get("errors") == "percent"
    under, over, steepness, ceiling, tolerance = map(
        answers.get, ("cost_under", "cost_over", "steepness", "ceiling", "tolerance")
    )
    ceiling = np.log(ceiling) if percent and ceiling else ceiling
    costs = {
        "squared": lambda y, z: np.where(y > z, under, over) * (y - z) ** 2,
        "exponential": lambda y, z: np.expm1(steepness * (z - y)) - steepness * (z - y),
        # Any prediction above the ceiling is as good as the ceiling. Capping y alone keeps one valley.
        "ceiling": lambda y, z: (np.minimum(y, ceiling) - z) ** 2,
        "tolerance": lambda y, z: np.abs(y - z) > (np.log1p(tolerance) if percent else tolerance),
        "worst_case": lambda y, z: np.abs(y - z) ** 4,
        "wrong_sign": lambda y, z: np.select(
            [y * z < 0, np.abs(z) > np.abs(y)],
            [np.abs(y) + answers["cost_wrong_sign"] * np.abs(z), answers["cost_overshoot"] * np.abs(z - y)],
            np.abs(z - y),
        ),
        "formula": lambda y, z: FORMULAS[answers["cost_formula"]](y, z),
    }
    cost = oracle_for(costs, answers["cost_shape"])
    if percent:
        return lambda y, z: cost(np.log(y), np.log(max(z, np.finfo(float).tiny)))
    return cost


def _per_row(answers, export):
    rows = recorded(answers)
    for under, over in ROW_COSTS:
        size = len(rows.kinds)
        rows.columns.update(under_cost=np.full(size, under), over_cost=np.full(size, over))
        found = _first(answers, export, rows)
        _expect_quantile(found, rows.populations[0], under / (under + over))


def _worst_misses(answers, export):
    rows, share = recorded(answers), answers["worst_share"]
    scaled = np.log if answers.get("errors") == "percent" else np.positive

    def worst(y, z):
        return np.sort(np.abs(scaled(y) - scaled(z)))[-round(share * len(y)) :]

    found, truth = _first(answers, export, rows), rows.populations[0]
    is_whole = len(np.unique(truth.ppf(NODES))) < 1000  # Then a whole range of actions may tie.
    (expect_as_cheap if is_whole else expect_cheapest)(found, truth, worst)


def cost(answers, export):
    if answers["cost_shape"] == "worst_share":
        return _worst_misses(answers, export)
    if answers["cost_shape"] == "per_unit":
        return quantiles(answers, export)
    if answers["cost_shape"] == "per_row":
        return _per_row(answers, export)
    stated, rows = _stated_cost(answers), recorded(answers)
    expect = expect_as_cheap if answers["cost_shape"] == "tolerance" else expect_cheapest
    return expect(_first(answers, export, rows), rows.populations[0], stated)


def order(answers, export):
    """Kinds that last longer are watched for less time, so their recorded times come in the wrong order."""
    scales, watched = np.array([260, 182, 310, 215]), np.array([130, 400, 90, 190])
    u_kind, u_time = uniforms(2)
    kinds = one_of(range(len(scales)), u_kind)
    shape = population(answers) if "spread" in answers else stats.gamma(1.8)
    times = shape.ppf(u_time) * scales[kinds] / shape.mean()
    limit = watched[kinds]
    seen = {"y": np.minimum(times, limit), "event": times <= limit}
    recordings = {
        "exact": {"y": times, "event": np.ones(ROWS)},
        "lower_bound": seen,
        "competing": seen | {"event": seen["event"] * (1 + (times > 100) * (kinds % 2))},
        # Here it is the kinds that end sooner whose recorded times are pushed up.
        "upper_bound": {"y": np.maximum(times, limit), "event": times >= limit},
        "interval": {"y": times - times % (limit / 4), "width": limit / 4},
        "truncated": {"y": times, "cutoff": limit},
    }
    *truncated, last = labels_of(answers)
    columns = oracle_for(recordings, last)
    if truncated:  # Those that end soonest join latest. A band may begin where its row does.
        columns = columns | {"cutoff": limit / 4 * one_of([1e-9, 1, 1, 2], u_time * 64 % 1)}
    kept = np.minimum(times, columns["y"] + 1e-6) >= columns.get("cutoff", 0)
    if export.loss == "cox" and "cutoff" in columns:  # It compares all pairs.
        kept &= np.arange(ROWS) < ROWS / 2
    columns = {"event": np.ones(ROWS)} | columns
    columns = {name: column[kept] for name, column in columns.items()}
    start = {name: np.zeros(len(scales)) for name in export.outputs}
    if len(start) > 1:
        start["z"] += np.log(200)
    expect_order(export.predict(fit_by_kind(export, columns, kinds[kept], [start])), scales)


def competing_rows():
    """Rows with two endings, and each ending's true chance by each period."""
    periods = np.arange(1, 9)
    chances = np.array([0.35 * stats.geom.pmf(periods, 0.3), 0.65 * stats.poisson.pmf(periods - 1, 4.4)])
    u_ending, u_watched = uniforms(2)
    cell = draw_class(np.append(chances, 1 - chances.sum()), u_ending)
    cause, period = cell // len(periods) + 1, cell % len(periods) + 1
    watched = one_of([3, 6, 8, 8], u_watched)
    ended = (cell < chances.size) & (period <= watched)
    return {"y": np.where(ended, period, watched), "event": np.where(ended, cause, 0)}, chances.cumsum(axis=1)


def endings(answers, export):
    columns, truth = competing_rows()
    if "truncated" in labels_of(answers):
        cutoff = one_of([0, 0, 0, 2], uniforms(3)[2])
        columns = {name: each[columns["y"] > cutoff] for name, each in (columns | {"cutoff": cutoff}).items()}
    tables = fit_by_kind(
        export, columns, np.zeros(len(columns["y"]), int), [{"z": np.zeros((1, *truth.T.shape))}]
    )
    expect_near("each ending's chance", export.predict(tables)[0], truth, share_error(truth))


GOALS = {
    "mean": mean,
    "median": quantiles,
    "quantile": quantiles,
    "quantiles": quantiles,
    "interval": quantiles,
    "samples": scenarios,
    "expectile": expectile,
    "ratio": ratio,
    "distribution": distribution,
    "mode": mode,
    "cost": cost,
    "order": order,
    "direction": direction,
    **dict.fromkeys(("mape", "smape", "rmsle"), by_metric),
}


def judge(answers, export):
    by_cause = "competing" in labels_of(answers) and len(export.outputs["z"]) == 2
    goals = dict.fromkeys(("probability", "distribution"), endings) if by_cause else GOALS
    oracle_for(goals, answers["goal"])(answers, export)
