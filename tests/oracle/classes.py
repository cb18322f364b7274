"""Oracles for yes or no, classes, grades, tags and pixels."""

from itertools import product

import numpy as np
from scipy import stats

from tests.oracle.fitting import (
    ROWS,
    draw_class,
    expect_between,
    expect_equal,
    expect_near,
    expect_order,
    fit_by_kind,
    labels_of,
    one_of,
    oracle_for,
    share_error,
    uniforms,
)

TARGETS = ("binary", "multiclass", "ordinal", "multilabel", "mask")
NOISE_RATE = 0.17  # It is also what happens when the user is not sure.
KEEP_RATE = 0.125
VOTERS = 3
# Each kind's chance of a yes, over the overall share. The nearest are three standard errors from 1.
RELATIVE_CHANCES = np.array([1.15, 0.2, 1.8, 0.85, 0.5, 1.5])
CLASS_CHANCES = np.array(
    [
        [0.74, 0.13, 0.08, 0.05],
        [0.44, 0.38, 0.12, 0.06],
        [0.36, 0.42, 0.05, 0.17],
        [0.62, 0.09, 0.24, 0.05],
        [0.85, 0.07, 0.04, 0.04],
        [0.30, 0.12, 0.36, 0.22],
    ]
)
GRADE_CUTS = np.array([-1.6, 0.9, 1.7])
GRADE_SCORES = np.array([0.2, -2.3, 2.6, -0.9, 1.25, -3.4])
COST_TABLE = np.array([[0, 1, 3, 6], [2.5, 0, 1, 4], [7, 3, 0, 1.5], [16, 9, 2, 0]])
COST_MISS, COST_FALSE_ALARM = 7, 2
TAG_COSTS = np.array([[7, 9, 1, 5, 4, 3], [3, 1, 1.5, 1.5, 1, 2]])  # Of a miss and of a false alarm.
ROW_COSTS = ((7, 3), (9, 1), (1, 1))  # Of a miss and of a false alarm.


def _false_alarm(answers):
    return 1 if answers["cost_false_alarm"] == "not_sure" else COST_FALSE_ALARM


def _share_of_yeses(answers):
    """It is put where the decision turns, so that the kinds lie close on both sides of it."""
    if answers.get("cost_shape") == "fixed":
        return _false_alarm(answers) / (COST_MISS + _false_alarm(answers))
    return {"label": 0.5, "balanced": 0.11, "detection": 0.06}.get(answers["goal"], 0.3)


def own_numbers(answers):
    return {
        "noise_rate": NOISE_RATE,
        "keep_rate": KEEP_RATE,
        "positive_share": _share_of_yeses(answers),
        "rare_share": _share_of_yeses(answers),
        "class_shares": CLASS_CHANCES.mean(axis=0).round(6).tolist(),
        "cost_miss": COST_MISS,
        "cost_false_alarm": COST_FALSE_ALARM,
        "miss_costs": TAG_COSTS[0].tolist(),
        "false_alarm_costs": TAG_COSTS[1].tolist(),
        "cost_table": COST_TABLE.tolist(),
    }


def _kinds_and_uniforms(count, columns):
    """`ROWS` rows of each kind."""
    return np.repeat(np.arange(count), ROWS), np.tile(uniforms(columns), count)


def _fit_binary(answers, export, chances):
    kinds, (u_label, u_recording) = _kinds_and_uniforms(len(chances), 2)
    y = stats.bernoulli.ppf(u_label, chances[kinds])
    flipped = np.where(u_recording < NOISE_RATE, 1 - y, y)
    every = np.arange(len(y))
    confirmed = np.flatnonzero((y == 1) & (u_recording < 0.5))
    # Each gives the labels, and the rows that they belong to.
    recordings = {
        "exact": lambda: (y, every),
        "some_wrong": lambda: (flipped, every),
        "soft": lambda: (stats.binom.ppf(u_label, VOTERS, chances[kinds]) / VOTERS, every),
        "downsampled": lambda: (y[kept := (y == 1) | (u_recording < KEEP_RATE)], every[kept]),
        "some_wrong+downsampled": lambda: (
            flipped[kept := (flipped == 1) | (u_recording * 64 % 1 < KEEP_RATE)],
            every[kept],
        ),
        "positives_only": lambda: (np.repeat([1, 0], [len(confirmed), len(y)]), np.append(confirmed, every)),
    }
    labels, rows = oracle_for(recordings, "+".join(labels_of(answers)))()
    miss, false_alarm = one_of(ROW_COSTS, u_recording[rows]).T
    columns = {"y": labels, "under_cost": miss, "over_cost": false_alarm}
    return fit_by_kind(export, columns, kinds[rows], [{"z": np.zeros(len(chances))}])


def _fit_flags(answers, export, y, u_checked):
    """Tags or pixels. One that nobody checked is stored as a no, and the first half are seldom checked."""
    skipped = np.where(np.arange(y.shape[1]) < y.shape[1] / 2, 0.625, 0.25)
    checked = oracle_for({"exact": u_checked >= 0, "some_missing": u_checked > skipped}, answers["labels"])
    columns = {"y": y * checked, "mask": checked}
    return fit_by_kind(export, columns, np.zeros(len(y), int), [{"z": np.zeros((1, y.shape[1]))}])


def _f_score(chances, said_yes):
    return 2 * chances @ said_yes / (chances.sum() + np.sum(said_yes))


def _expect_best_f_score(scores, chances):
    best = max(product([0, 1], repeat=len(chances)), key=lambda said: _f_score(chances, np.array(said)))
    found = max((scores >= cut for cut in scores), key=lambda said: _f_score(chances, said))
    expect_equal("the yeses at the best threshold", found, best)


def _expect_cheapest_calls(answers, export, tables, chances):
    if "miss_costs" in answers:
        cheaper = chances * TAG_COSTS[0] > (1 - chances) * TAG_COSTS[1]
        expect_equal("the calls", export.predict(tables)[0], cheaper)
        return
    costs = {"fixed": lambda: [(COST_MISS, _false_alarm(answers))], "per_row": lambda: ROW_COSTS}
    for miss, false_alarm in oracle_for(costs, answers["cost_shape"])():
        columns = {"under_cost": np.full(len(chances), miss), "over_cost": np.full(len(chances), false_alarm)}
        cheaper = chances * miss > (1 - chances) * false_alarm
        expect_equal("the call", export.predict(tables | columns), cheaper)


def yes_or_no(answers, export):
    chances = _share_of_yeses(answers) * RELATIVE_CHANCES
    if answers["target"] == "binary":
        tables = _fit_binary(answers, export, chances)
    else:
        u_label, u_checked = np.split(uniforms(2 * len(chances)).T, 2, axis=1)
        tables = _fit_flags(answers, export, stats.bernoulli.ppf(u_label, chances), u_checked)
    if answers["goal"] == "cost":
        return _expect_cheapest_calls(answers, export, tables, chances)
    found = export.predict(tables).ravel()
    goals = {
        "probability": lambda: expect_near("the chance", found, chances, share_error(chances)),
        "label": lambda: expect_equal("the call", found, chances > 0.5),
        "balanced": lambda: expect_equal("the call", found, chances > chances.mean()),
        "order": lambda: expect_order(found, chances),
        "detection": lambda: expect_order(found, chances),
        "f_score": lambda: _expect_best_f_score(found, chances),
    }
    return oracle_for(goals, answers["goal"])()


def overlap(answers, export):
    """A disk of uncertain radius. The best region is a disk too, and trying each one finds it."""
    rows, side = 256, np.arange(12) - 5.3
    distance = np.hypot(*np.meshgrid(side, side + 0.45)).ravel()
    u_radius, *u_checked = uniforms(1 + len(distance), rows)
    y = distance < stats.gamma(2.5, loc=1.2, scale=0.75).ppf(u_radius)[:, None]
    found = export.predict(_fit_flags(answers, export, y, np.transpose(u_checked)))[0]

    def dice(region):
        return 2 * (y & region.astype(bool)).sum(axis=1) / (y.sum(axis=1) + region.sum())

    best = max((dice(distance <= radius) for radius in distance), key=np.mean)
    expect_between("the Dice overlap", dice(found).mean(), best.mean() - best.std() / np.sqrt(rows), 1)


def _fit_classes(answers, export, chances):
    count = chances.shape[1]
    kinds, (u_label, u_recording, *u_votes) = _kinds_and_uniforms(len(chances), 2 + VOTERS)
    y = draw_class(chances[kinds], u_label)
    slips = draw_class([1 - NOISE_RATE] + [NOISE_RATE / (count - 1)] * (count - 1), u_recording)
    recordings = {
        "exact": lambda: {"y": y},
        "some_wrong": lambda: {"y": (y + slips) % count},
        "soft": lambda: {
            "y": np.mean([np.eye(count)[draw_class(chances[kinds], u)] for u in u_votes], axis=0)
        },
        "teacher": lambda: {"teacher": np.log(chances[kinds]) + stats.norm(6, 3).ppf(u_recording)[:, None]},
    }
    columns = oracle_for(recordings, answers.get("labels", "exact"))()
    start = {"z": np.zeros(chances.shape if export.outputs["z"] else len(chances))}
    start |= {name: np.zeros(count - 1) for name in export.learned}
    return fit_by_kind(export, columns, kinds, [start])


def one_class(answers, export):
    chances = CLASS_CHANCES
    if answers["target"] == "ordinal":  # The design assumes one score and shared thresholds.
        chances = np.diff(stats.logistic.cdf(GRADE_CUTS - GRADE_SCORES[:, None]), prepend=0, append=1)
    found = export.predict(_fit_classes(answers, export, chances))
    grades = np.arange(chances.shape[1])
    means = chances @ grades
    costs = {"table": COST_TABLE}
    goals = {
        "probability": lambda: expect_near("the chances", found, chances, share_error(chances)),
        "distribution": lambda: expect_near("the chances", found, chances, share_error(chances)),
        "label": lambda: expect_equal("the class", found, chances.argmax(axis=1)),
        "balanced": lambda: expect_equal("the class", found, (chances / chances.mean(axis=0)).argmax(axis=1)),
        "cost": lambda: expect_equal(
            "the class",
            found,
            (chances @ oracle_for(costs, answers.get("cost_shape", "table"))).argmin(axis=1),
        ),
        "median": lambda: expect_equal("the grade", found, draw_class(chances, np.full(len(chances), 0.5))),
        "mean": lambda: expect_near(
            "the grade", found, means, np.sqrt((chances @ grades**2 - means**2) / ROWS)
        ),
    }
    oracle_for(goals, answers["goal"])()


def judge(answers, export):
    if answers["target"] in ("multiclass", "ordinal"):
        one_class(answers, export)
    elif answers["goal"] == "overlap":
        overlap(answers, export)
    else:
        yes_or_no(answers, export)
