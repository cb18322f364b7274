"""Trials for yes or no, classes, grades, tags and pixels."""

from dataclasses import replace
from functools import partial

import numpy as np

from recipe.checks.expectations import Expectations
from recipe.checks.findings import figure, figures
from recipe.checks.trials import Fit, Trial
from recipe.formula.kernels import Array
from recipe.targets.samples import one_hot
from recipe.targets.structures import Batch, Signature

ORDERING = ("order", "detection", "f_score")


def costs_of(expected: Expectations, size: int) -> Array:
    """The cost of each prediction (columns) for each truth (rows), whatever the goal calls it."""
    grades = np.arange(size)
    if expected.cost_table:
        return np.array(expected.cost_table)
    if expected.goal == "median":
        return np.asarray(np.abs(grades[:, None] - grades), float)
    shares = np.array(expected.shares) if expected.goal == "balanced" else np.ones(size)
    return np.asarray((1 - np.eye(size)) / shares[:, None])


def _chances(found: Array, true: Array, precise: bool = True) -> str | None:
    if found.shape != true.shape:
        return f"it predicts {figures(found)}, which is not one probability for each class"
    room = np.minimum(2e-3, 0.02 * np.minimum(true, 1 - true)) if precise else 0.01
    return None if (np.abs(found - true) <= room).all() else f"it predicts {figures(found)}"


def _judge(true: Array, expected: Expectations, found: Array, binary: bool) -> str | None:
    if expected.goal == "probability":
        return _chances(
            found, true[1] if binary and not found.ndim else true, precise=not found.ndim or true.min() > 1e-3
        )
    if found.ndim:
        return f"it predicts {figures(found)}, where one answer is needed"
    if expected.goal == "mean":
        mean = float(true @ np.arange(len(true)))
        return (
            None
            if abs(found - mean) < 5e-3
            else f"it predicts {figure(float(found))} for a mean grade of {figure(mean)}"
        )
    costs = true @ costs_of(expected, len(true))
    picked = int(np.clip(np.round(np.nan_to_num(found)), 0, len(true) - 1))
    if costs[picked] <= costs.min() + 1e-6 * np.ptp(costs):
        return None
    said, best = (("no", "yes")[k] if binary else f"class {k}" for k in (picked, costs.argmin()))
    return f"it says {said}, where {best} is the better call"


def _recorded(true: Array, signature: Signature, expected: Expectations) -> tuple[Batch, Array]:
    size = len(true)
    seen, labels = true.copy(), np.arange(size)
    if expected.observed == "downsampled":
        seen[0] *= expected.keep_rate
    if expected.noise_rate:
        seen = (1 - expected.noise_rate) * true + expected.noise_rate * (1 - true) / (size - 1)
    if expected.observed == "soft" and signature.family == "binary":
        return {"y": true[1:]}, np.ones(1)
    if expected.observed == "teacher" and "teacher" not in signature.data:
        seen = one_hot(np.array(true.argmax()), size)
    y = one_hot(labels, size) if signature.data.get("y") else labels
    return {"y": y, "teacher": np.tile(np.log(true), (size, 1))}, seen


def trial_on(true: Array, signature: Signature, expected: Expectations) -> Trial:
    binary = signature.family == "binary"
    setting = (
        f"Where the true probability is {figures(true[1:])}"
        if binary
        else f"Where the classes' probabilities are {figures(true)}"
    )
    if expected.observed == "downsampled":
        setting += f", with {expected.keep_rate:.3g} of the noes kept,"
    if expected.noise_rate:
        setting += f", with {expected.noise_rate:.3g} of the labels flipped,"
    return Trial(
        setting,
        *_recorded(true, signature, expected),
        lambda fit: _judge(true, expected, fit.prediction, binary),
    )


def _f_score(yes: Array, true: Array) -> float:
    return float(2 * (yes * true).sum() / (yes.sum() + true.sum()))


def _judge_kinds(true: Array, expected: Expectations, fit: Fit) -> str | None:
    found = fit.predictions
    if found.ndim > 1:
        found = found[:, -1]
    if expected.goal == "f_score" and np.isin(found, (0, 1)).all():
        best = max(_f_score(true >= cut, true) for cut in true)
        got = _f_score(found, true)
        return (
            None
            if got >= best - 0.01
            else f"its calls score an F1 of {figure(got)}, where {figure(best)} is possible"
        )
    if expected.goal in ORDERING:
        return (
            None
            if (np.diff(found) > 1e-3 * np.ptp(found)).all()
            else f"it scores them {figures(found)}, which does not tell them apart in order"
        )
    if expected.goal == "probability":
        return _chances(found, true, precise=False)
    wrong = (_judge(np.array([1 - p, p]), expected, each, True) for p, each in zip(true, found, strict=True))
    return next((f"{told}, at {figure(p)}" for p, told in zip(true, wrong, strict=True) if told), None)


def several_kinds(true: Array, signature: Signature, expected: Expectations) -> Trial:
    """Kinds of example side by side, for goals and losses that compare one example with another."""
    parts = [_recorded(np.array([1 - p, p]), signature, expected) for p in true]
    weights = np.concatenate([w for _, w in parts])
    kinds = np.arange(len(true)).repeat(len(parts[0][1]))
    data = {"y": np.concatenate([batch["y"] for batch, _ in parts])}
    return Trial(
        f"On examples with true probabilities {figures(true)}",
        data,
        np.round(weights * 20, 9),
        partial(_judge_kinds, true, expected),
        kinds=kinds,
    )


def _positives_only(expected: Expectations) -> Trial:
    share = expected.positive_share
    pile = np.maximum(np.round(400 * np.array([1 - share, share])), 1)
    wanted = np.array([share / 4, 1 - (1 - share) / 4])
    confirmed = np.maximum(np.round(100 * pile * wanted / (pile @ wanted)), 1)
    true = np.minimum(share * (confirmed / confirmed.sum()) / (pile / pile.sum()), 1)
    setting = f"On confirmed yeses and an unchecked pile, with true probabilities {figures(true)},"
    judged = partial(_judge_kinds, true, expected)
    return Trial(
        setting, {"y": np.array([0, 0, 1, 1])}, np.r_[pile, confirmed], judged, kinds=np.array([0, 1, 0, 1])
    )


def distributions(size: int) -> list[Array]:
    """With a clear winner and without one, and with the winner in different places."""
    ranks = np.arange(size)
    shapes = [
        0.25**ranks + 0.02,
        np.roll(0.8**ranks + 0.02, 1),
        (0.5**ranks + 0.02)[::-1],
        np.roll(0.3**ranks + 0.02, size // 2),
    ]
    return [shape / shape.sum() for shape in shapes]


def _near_boundaries(costs: Array) -> list[Array]:
    """Just either side of where the best call changes, on the way from one likely class to the next."""
    size = len(costs)
    corners = 0.97 * np.eye(size) + 0.03 / size
    shares = np.linspace(0, 1, 201)[:, None]
    found = []
    for k in range(min(size, 4)):
        line = (1 - shares) * corners[k] + shares * corners[(k + 1) % size]
        for change in np.flatnonzero(np.diff((line @ costs).argmin(axis=1)))[:2]:
            found += [line[max(change - 2, 0)], line[min(change + 3, 200)]]
    return found


def _ties(fit: Fit) -> str | None:
    scores = fit.batch[fit.subject.signature.first][0]
    return f"its top scores tie, at {figures(scores)}" if np.diff(np.sort(scores))[-1] < 1e-3 else None


def trials(signature: Signature, expected: Expectations) -> list[Trial]:
    size = signature.size
    if signature.family != "binary":
        found = distributions(size)
        if expected.goal == "balanced":
            found += [each * expected.shares / (each @ expected.shares) for each in found]
        if expected.goal in ("cost", "balanced", "median"):
            found += _near_boundaries(costs_of(expected, size))
        # A surrogate's promise may hold only where one class has a majority.
        close = "where no class has a clear majority, its best answer is not always the best call"
        lenient = expected.surrogate and expected.goal == "label"
        tried = [
            replace(trial_on(p, signature, expected), limit=close * bool(lenient and p.max() < 0.6))
            for p in found
        ]
        if expected.goal == "label" and signature.outputs[signature.first] == (size,):
            tried.append(replace(tried[1], judge=_ties, limit=close))
        return tried
    if expected.observed == "positives_only":
        return [_positives_only(expected)]
    if expected.row_costs:
        return [
            replace(trial, data=trial.data | {"under_cost": np.array(miss), "over_cost": np.array(alarm)})
            for miss, alarm in ((9.0, 1.0), (1.0, 3.0))
            for trial in trials(
                signature, replace(expected, row_costs=False, cost_table=((0, alarm), (miss, 0)))
            )
        ]
    if signature.coupled or expected.goal in ORDERING:
        return [several_kinds(np.array([0.1, 0.25, 0.6, 0.9]), signature, expected)]
    chances = [0.02, 0.05, 0.3, 0.55, 0.9]
    if expected.goal != "probability":
        costs = costs_of(expected, 2)
        odds = costs[0, 1] / costs[1, 0] * np.array([0.95, 1.05])
        chances += list(odds / (1 + odds))
    return [trial_on(np.array([1 - p, p]), signature, expected) for p in chances]


def rare_trials(signature: Signature, expected: Expectations) -> list[Trial]:
    """One class at 1:100 and 1:10,000, and at the user's own share."""
    rare = np.array(sorted({1 / 101, 1 / 10001, min(expected.shares or [1 / 101])}, reverse=True))
    if signature.family == "flags":
        return [_flags_trial(np.resize(np.r_[0.6, rare], signature.size), signature, expected)]
    if expected.goal in ORDERING:
        return [several_kinds(np.array([1e-4, 1e-2]), signature, expected)]
    common = distributions(signature.size - 1)[0]
    return [trial_on(np.r_[common * (1 - p), p], signature, expected) for p in rare]


def _dice(marked: Array, masks: Array, weights: Array) -> float:
    return float(weights @ (2 * masks @ marked / np.maximum(masks.sum(axis=1) + marked.sum(), 1e-9)))


def _flags_trial(true: Array, signature: Signature, expected: Expectations) -> Trial:
    """Each entry is on over its own arc of a circle, which gives few rows with exactly these shares."""
    begins = np.arange(len(true)) * 0.35 % 1
    cuts = np.unique(np.round(np.r_[0, 1, begins, (begins + true) % 1], 12))
    y = (((cuts[1:] + cuts[:-1])[:, None] / 2 - begins) % 1 < true) * 1.0
    weights = np.diff(cuts)

    def judged(fit: Fit) -> str | None:
        found = fit.prediction
        if expected.goal == "probability" or found.shape != true.shape:
            return _chances(found, true, precise=False)
        if expected.goal in ORDERING:
            return (
                None
                if (found[:, None] > found)[true[:, None] > true + 0.05].all()
                else f"it scores them {figures(found)}"
            )
        if expected.goal == "overlap":
            got, best = _dice(found > 0.5, y, weights), max(_dice(true >= cut, y, weights) for cut in true)
            return (
                None
                if got >= best - 0.05
                else f"its mask has a Dice overlap of {figure(got)}, where {figure(best)} is possible"
            )
        return None if ((found > 0.5) == (true > 0.5)).all() else f"it marks {figures(found)}"

    setting = f"Where the true probabilities are {figures(true)}"
    if expected.observed != "some_missing":
        return Trial(setting, {"y": y}, weights, judged)
    checked = np.repeat(np.arange(len(true)) % 2 == np.arange(2)[:, None], len(y), axis=0)
    data = {"y": np.tile(y, (2, 1)) * checked, "mask": checked}
    return Trial(f"{setting}, with half of the labels unchecked,", data, np.tile(weights, 2), judged)


def flag_trials(signature: Signature, expected: Expectations) -> list[Trial]:
    found = [_flags_trial(np.resize([0.9, 0.7, 0.2, 0.05], signature.size), signature, expected)]
    if expected.goal == "overlap":
        faint = _flags_trial(np.r_[0.45, 0.45, 0.45, np.full(signature.size - 3, 0.01)], signature, expected)
        found.append(replace(faint, limit="it misses a small structure whose place is uncertain"))
    return found
