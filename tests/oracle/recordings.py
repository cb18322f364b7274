"""From true numbers to the rows that a user would have."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import stats

from tests.oracle.fitting import ROWS, SEED, one_of, oracle_for, uniforms
from tests.oracle.populations import GROUPED, TRIES, population, successes

EXPOSURES = (0.15, 0.4, 1.3, 6.5)
MEMBER_SIZES = (1, 2.4)  # The two kinds of member in a group.
GROUPS = ((0, 0), (0, 1, 0, 0, 0), (1, 1, 0), (1, 1, 1, 1))  # The kinds of each one's members.
WIDEST = max(map(len, GROUPS))
# A robust loss limits the pull of a mistake and cannot remove it. This few pull less than sampling error.
ROBUST_MISTAKES = 1 / 256
IMPOSSIBLE_MISTAKES = 1 / 16
LOWEST_EDGE = 1e-3
UNSTATED_LIMIT = 1e12  # What the wizard says it takes for `largest_real`.


@dataclass(frozen=True)
class Rows:
    columns: dict
    kinds: np.ndarray  # Of each row, or of each member of a group.
    populations: list  # The true values of each kind.


def _exact(answers, y, u):
    if answers["target"] == "angle":
        y = (y + np.pi) % (2 * np.pi) - np.pi
    return {"y": y, "event": np.ones_like(y)}


def _lower_bound(answers, y, u):
    cap = one_of(population(answers).ppf([0.45, 0.7, 0.96, 0.9999]), u)
    # A sold-out day had at least its stock in demand. A survivor outlived the whole of its last period.
    event = y < cap if answers["target"] == "count" else y <= cap
    return {"y": np.minimum(y, cap), "event": event, "cap": cap}


def _competing(answers, y, u):
    """Longer lives more often end from the second cause."""
    rows = _lower_bound(answers, y, u)
    cause = 1 + (u * 1000 % 1 < population(answers).cdf(y))
    return rows | {"event": rows["event"] * cause}


def _upper_bound(answers, y, u):
    limit = one_of(population(answers).ppf([0.02, 0.2, 0.45, 0.6]), u)
    return {"y": np.maximum(y, limit), "event": y >= limit}


def _interval(answers, y, u):
    """Bands of three widths, and some exact values. An amount's lowest band starts just above 0."""
    width = one_of([0, 0.5, 0.9, 1.6], u) * population(answers).std()
    into_band = np.where(width > 0, (y - LOWEST_EDGE) % np.where(width > 0, width, 1), 0)
    return {"y": y - into_band, "width": width}


def _truncated(answers, y, u):
    cutoff = one_of(population(answers).ppf([0.08, 0.33]), u)
    return {"y": y, "cutoff": cutoff, "kept": y >= cutoff}


def _truncated_and(answers, other, y, u):
    """Some are watched from the very start. One whose bound or band begins below its cutoff is never seen."""
    truth, rows = population(answers), oracle_for(ONE_BY_ONE, other)(answers, y, u)
    cutoff = one_of(truth.ppf([1e-9, 0.08, 0.33, 0.4]), u * 16 % 1)
    if other == "interval":  # Its first band starts at the cutoff.
        start = np.maximum(rows["y"], cutoff)
        rows = {"y": start, "width": np.maximum(rows["y"] + rows["width"] - start, 0)}
    by_period = answers.get("spread", "no_shape" if answers["target"] == "duration" else "") == "no_shape"
    age = cutoff - (by_period and other != "interval")  # It is one period less than the first that is seen.
    return rows | {"cutoff": age, "kept": (y >= cutoff) & (rows["y"] >= cutoff)}


def _downsampled(answers, y, u):
    return {"y": y, "kept": (y > 0) | (u < answers["keep_rate"])}


def _error_bar(answers, y, u):
    """One instrument in four is next to useless, and says so."""
    bars = np.array([0, 0.3, 1, 3000]) * population(answers).std()
    bar, noise = one_of(bars, u), stats.norm.ppf(u * len(bars) % 1)
    # Stratified, even its errors would cancel, and the weights would go untested.
    noise = np.where(bar == bars[-1], stats.norm.rvs(size=len(y), random_state=SEED), noise)
    return {"y": y + bar * noise, "label_variance": bar**2}


ONE_BY_ONE = {
    "exact": _exact,
    "lower_bound": _lower_bound,
    "competing": _competing,
    "upper_bound": _upper_bound,
    "interval": _interval,
    "truncated": _truncated,
    "downsampled": _downsampled,
    "error_bar": _error_bar,
}


def _by_block(values, distribution, u_block, u):
    """One of the values for each row, and a draw from the distribution that goes with it."""
    blocks = one_of(values, u_block)
    y = np.empty(ROWS)
    for value in values:
        y[blocks == value] = distribution(value).ppf(u[blocks == value])
    return blocks, y


def _with_mistakes(answers, y, u):
    limit = answers.get("largest_real")
    if limit is None:
        return np.where(u < ROBUST_MISTAKES, 1000 * population(answers).std().round(), y)
    limit = UNSTATED_LIMIT if limit == "not_sure" else limit
    return np.where(u < IMPOSSIBLE_MISTAKES, np.round(limit * (1.1 + 100 * u)), y)


def _grouped(answers, u_group, u_members, u_exposure):
    populations = [population(answers, size) for size in MEMBER_SIZES]
    kinds = one_of([group + (0,) * (WIDEST - len(group)) for group in GROUPS], u_group)
    mask = np.arange(WIDEST) < one_of([len(group) for group in GROUPS], u_group)[:, None]
    members = np.zeros(kinds.shape)
    exposures = EXPOSURES if answers.get("exposure") else (1,)
    exposure = one_of(exposures, u_exposure)
    for (kind, size), length in product(enumerate(MEMBER_SIZES), exposures):
        own = mask & (kinds == kind) & (exposure == length)[:, None]
        members[own] = population(answers, size * length).ppf(u_members.T[own])
    y = members.sum(axis=1)
    if answers["labels"] == "group_mean":
        y = y / mask.sum(axis=1)
    columns = {"y": y, "mask": mask} | ({"exposure": exposure} if answers.get("exposure") else {})
    return Rows(columns, kinds, populations)


def _single(answers, u_value, u_recording, u_exposure):
    labels, truth = answers.get("labels", "exact"), population(answers)
    if labels == "successes":
        trials, y = _by_block((4, 11, TRIES, 60), lambda n: successes(answers, n), u_recording, u_value)
        columns = {"y": y / trials if answers["target"] == "fraction" else y, "trials": trials}
    elif answers.get("exposure"):
        exposure, y = _by_block(EXPOSURES, lambda size: population(answers, size), u_exposure, u_value)
        columns = oracle_for(ONE_BY_ONE, labels)(answers, y, u_recording) | {"exposure": exposure}
    elif isinstance(labels, list):
        columns = _truncated_and(answers, labels[1], truth.ppf(u_value).astype(float), u_recording)
    else:
        columns = oracle_for(ONE_BY_ONE, labels)(answers, truth.ppf(u_value).astype(float), u_recording)
    return Rows(columns, np.zeros(ROWS, int), [truth])


def recorded(answers):
    is_grouped = answers.get("labels") in GROUPED
    # A total says less of the spread than one exact value does, so there are more of them.
    count = 4 * ROWS if is_grouped and answers["goal"] != "mean" else ROWS
    u_value, u_recording, u_mistake, u_exposure, *u_members = uniforms(4 + WIDEST, count)
    if is_grouped:
        rows = _grouped(answers, u_recording, np.array(u_members), u_exposure)
    else:
        rows = _single(answers, u_value, u_recording, u_exposure)
    columns = dict(rows.columns)
    if answers.get("extremes") == "errors":
        columns["y"] = _with_mistakes(answers, columns["y"], u_mistake)
    kept = columns.pop("kept", np.ones(count, bool))
    return Rows({name: column[kept] for name, column in columns.items()}, rows.kinds[kept], rows.populations)
