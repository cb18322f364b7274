"""The check `minimizer`: does training on this loss arrive at what the goal asks for?"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from recipe.checks.expectations import Expectations
from recipe.checks.findings import Finding, Status
from recipe.checks.profile import first_output, optima
from recipe.checks.recovered_amounts import locates
from recipe.checks.statistic import discover, discover_outputs
from recipe.checks.trials import Complaint, Results, assumed, run_trials, setting, trials_for, trials_on
from recipe.figures import figure
from recipe.goals.base import Goal, in_logs
from recipe.goals.effects import Effect
from recipe.goals.structures import Other
from recipe.recordings.grouped import GroupTotal
from recipe.recordings.noisy import Mistakes
from recipe.recordings.sampled import Teacher
from recipe.recordings.tries import Successes
from recipe.targets.columns import COLUMNS, has_row_costs
from recipe.targets.numbers import Number
from recipe.targets.samples import complete
from recipe.targets.spreads import SYMMETRIC
from recipe.training.fitting import Fit, descended, train, train_further
from recipe.training.likelihood import alike, conditional_factors
from recipe.training.subject import Subject, along, ignores_shifts

_ADVICE = "Use a loss that recovers it, or change the answer that is not true."
_LARGEST_GUARD = 15  # A constant up to this keeps an exponent in range, and is no size that labels have.
_FAR_START = 100  # In widths of the data.
_finding = partial(Finding, "minimizer")


@dataclass(frozen=True)
class _Attempt:
    results: Results
    spread: str = ""
    factor: float | None = None  # For a loss that states no density: exp(-factor * loss) is one.


def _states_a_density(subject: Subject) -> bool:
    return subject.log_density(complete(subject.signature, 1, {"y": np.ones(1)})) is not None


def _as_a_likelihood(subject: Subject, attempt: _Attempt) -> _Attempt:
    """A formula states no density, so it must behave as a log-likelihood does, with one factor throughout."""
    factors = np.zeros(0)
    for trial, fit in attempt.results.trained:
        if not trial.limit:
            own = conditional_factors(fit)
            if not alike(np.r_[factors, own]):
                own = conditional_factors(train_further([fit])[0])
            factors = np.r_[factors, own]
            if not (own.size and alike(factors)):
                where = setting(subject.signature, trial.truth, trial.how)
                told = f"{where} it is not minus their log-likelihood."
                return replace(attempt, results=Results([Complaint(told, "")]))
    return replace(attempt, factor=float(np.median(factors)))


def _caps_its_labels(fit: Fit) -> bool:
    y = fit.batch["y"]
    before, after = (fit.subject.value(fit.batch | {"y": each})[np.abs(y).argmax()] for each in (y, 2 * y))
    return bool(before == after)


def _breaks_at_its_constants(subject: Subject, expected: Expectations, spread: str) -> Complaint | None:
    """A decision may hardly move when its distribution is misfitted, so the fit itself is tried there."""
    signature = subject.signature
    cuts = [cut for cut in signature.cuts if cut > _LARGEST_GUARD]
    if not (cuts and spread and expected.is_partial and len(signature.outputs) > 1) or signature.holds:
        return None
    if expected.recorded_as(Successes):  # Its own trials have tries beyond every constant.
        return None
    for usual in signature.target.family(spread) if isinstance(signature.target, Number) else []:
        tried = [usual, *(usual.scaled(cut / abs(usual.mean)) for cut in cuts)]
        trials = trials_on(tried, signature, Other(), expected)
        fits = train_further(train(subject, [trial.rows for trial in trials]))
        odd = [trial for trial, fit in zip(trials, fits, strict=True) if not alike(conditional_factors(fit))]
        if odd and odd[0].rescaled:  # Otherwise it is no likelihood at any size, and need not be one.
            where = setting(signature, odd[0].truth, odd[0].how)
            return Complaint(f"{where} it is no longer their log-likelihood, as it is on small values.", "")
        for trial, fit in zip(trials, fits, strict=True) if expected.recorded_as(GroupTotal) else ():
            if _caps_its_labels(fit):
                where = setting(signature, trial.truth, trial.how)
                return Complaint(f"{where} it takes the largest totals to be all alike.", "")
    return None


def _attempts(subject: Subject, expected: Expectations, goal: Goal) -> _Attempt:
    """A stated family narrows the trials for every loss. Only a likelihood may assume one."""
    signature = subject.signature
    shown = 2 if signature.target.is_class and signature.one_number else 1

    def attempt(spread: str, as_likelihood: bool) -> _Attempt:
        found = _Attempt(run_trials(subject, trials_for(signature, expected, spread), shown), spread)
        unproven = as_likelihood and not found.results.failures and not _states_a_density(subject)
        return _as_a_likelihood(subject, found) if unproven and not signature.holds else found

    if expected.spread:
        return attempt(expected.spread, goal.needs_density)
    tried = [] if goal.needs_density else [attempt("", False)]
    if goal.needs_density or (expected.is_partial and tried[0].results.failures):
        for spread in expected.open_spreads:
            tried.append(attempt(spread, True))
            if not tried[-1].results.failures:
                return tried[-1]
    return tried[0]


def _needs_a_column(subject: Subject, name: str) -> Finding:
    told = f"{subject.name} needs `{name}`, which your answers do not say that you have"
    return _finding("fail", told, f"That is {COLUMNS[name].meaning}.", _ADVICE, "layout")


def _failure(subject: Subject, expected: Expectations, goal: Goal, example: str) -> Finding:
    signature = subject.signature
    if "teacher" in signature.data and not expected.recorded_as(Teacher):
        return _needs_a_column(subject, "teacher")
    by_row = has_row_costs(signature.data)
    if expected.is_exact and signature.one_number and signature.target.tabular and not by_row:
        found = discover(subject)
        same = found.statistic == goal.name and found.level in (None, *goal.levels)
        if found.is_named and not same and found.level not in goal.levels:
            told = f"{subject.name} recovers {found.words}, but you asked for {expected.asked}"
            return _finding("fail", told, example, _ADVICE, "other_statistic", recovered=found.statistic)
    allowing = "" if expected.is_exact else ", given how your labels came about"
    return _finding(
        "fail", f"{subject.name} does not recover {expected.asked}{allowing}", example, _ADVICE, "missed"
    )


def _wrong_layout(subject: Subject, expected: Expectations, goal: Goal) -> Finding | None:
    layout = subject.signature.layout
    of_a_treatment = subject.signature.data.keys() & {"treated", "treatment_chance", "baseline"}
    if of_a_treatment and not isinstance(goal, Effect):
        return _needs_a_column(subject, max(of_a_treatment))
    for recording in expected.recordings:
        if layout not in recording.layouts:
            told = f"{subject.name} needs {layout.value}, which is not what you have"
            return _finding(
                "fail", told, f"Your answer to `labels` is `{recording.name}`.", _ADVICE, "layout"
            )
    if layout not in goal.layouts:
        told = f"{subject.name} takes {layout.value}, on which {expected.asked} cannot be measured"
        return _finding("fail", told, f"That takes {goal.layouts[0].value}.", _ADVICE, "layout")
    return None


def _has_no_level(subject: Subject, expected: Expectations, goal: Goal) -> Finding | None:
    signature = subject.signature
    if goal.takes_scores or not signature.target.is_number or list(signature.free.values()) != [()]:
        return None
    example = "Moving all of its outputs together changes nothing, so it settles only how the rows differ."
    return _failure(subject, expected, goal, example) if ignores_shifts(subject) else None


def _depends_on_size(subject: Subject, expected: Expectations) -> str | None:
    """Compare the same relative miss on something small and something large."""
    signature, mistakes = subject.signature, expected.recorded_as(Mistakes)
    if signature.target.has_corners:
        true = np.array([[0, 0, 10, 10.0], [0, 0, 1000, 1000]])
        guesses = {signature.first: np.array([true, true * 1.2])}
        what = "A box 20% too large costs {} at a side of 10 and {} at 1,000."
    elif len(signature.outputs) == 1 and not signature.coupled:
        true = min(1e6, ((mistakes and mistakes.largest) or np.inf) / 4) * np.array([1e-3, 1])
        guesses = first_output(signature, optima(subject, np.r_[true, 2 * true]).reshape(2, 2))
        what = f"Predicting double the truth costs {{}} at {figure(true[0])} and {{}} at {figure(true[1])}."
    else:
        return None
    small, large = np.diff(along(subject, complete(signature, 2, {"y": true}), guesses)[0], axis=0)[0]
    return None if abs(large - small) <= 0.1 * abs(small) else what.format(figure(small), figure(large))


def _stalls(subject: Subject, goal: Goal, results: Results) -> Complaint | None:
    """A stand-in for a cost with steps is of little use if descent cannot reach its optimum."""
    judged = [(trial, fit) for trial, fit in results.trained if not trial.limit]
    if not (goal.has_steps and subject.signature.one_number and judged):
        return None
    trial, fit = judged[0]
    if len(fit.table) > 1:
        return None
    width = (in_logs(trial.truth.kinds[0]) if goal.relative else trial.truth.kinds[0]).spread
    for side in (1, -1):
        start = float(fit.table[0] + side * _FAR_START * width)
        miss = goal.miss(descended(fit, start), trial.truth)
        if miss and not miss.limit:
            where = setting(subject.signature, trial.truth)
            told = f"{where}, descent from {figure(start)} stops where {miss.told}."
            return Complaint(
                told, "from a poor start descent does not reach its optimum, so start near the data"
            )
    return None


def _skew_bias(subject: Subject, expected: Expectations) -> Complaint | None:
    if expected.spread != SYMMETRIC:
        return None
    failures = run_trials(subject, trials_for(subject.signature, expected)).failures
    price = "on skewed data it is pulled off what you asked for, which is the price of ignoring extremes"
    return Complaint(failures[0], price) if failures else None


def _reported(subject: Subject, expected: Expectations) -> Finding:
    found = discover(subject)
    if found.is_unbounded:
        told, advice = (
            "it is unbounded below, so it has no minimizer",
            "Add the term that holds the output back.",
        )
        return _finding("fail", told, found.evidence, advice, "unbounded")
    status: Status = "limit" if expected.goal else "pass"
    return Finding(
        "minimizer", status, f"it recovers {found.words}", found.evidence, recovered=found.statistic
    )


def _by_its_outputs(subject: Subject) -> Finding:
    """With a part held fixed the value is no likelihood, so only what the outputs recover can be told."""
    found = list(discover_outputs(subject).values())
    if sorted(map(locates, found)) != [False, True] or not all(each.is_named for each in found):
        told = f"recipe cannot tell which distribution {subject.name} describes, as it holds a part fixed"
        return _finding("fail", told, "Its outputs are not a center and a spread.", _ADVICE, "unmeasured")
    words = " and ".join(each.words for each in found)
    return _finding("limit", f"it recovers {words}, which give the distribution only if you know its shape")


def check_minimizer(subject: Subject, expected: Expectations) -> Finding:
    goal = expected.goal
    if not subject.has_gradient:
        return _finding("skipped", "it has no gradient to train with")
    if goal is None or goal.is_open:
        return _reported(subject, expected)
    if wrong := _wrong_layout(subject, expected, goal) or _has_no_level(subject, expected, goal):
        return wrong
    attempt = _attempts(subject, expected, goal)
    results = attempt.results
    if results.failures:
        return _failure(subject, expected, goal, "\n".join(results.failures))
    if not goal.needs_density and (broken := _breaks_at_its_constants(subject, expected, attempt.spread)):
        return _failure(subject, expected, goal, broken.sentence)
    if not results.trained:
        told = f"recipe cannot measure whether {subject.name} recovers {expected.asked}"
        return _finding("fail", told, "No trial could be run on it within its range.", _ADVICE, "unmeasured")
    if goal.needs_density and subject.signature.holds and not _states_a_density(subject):
        return _by_its_outputs(subject)
    # A family of counts sets its own noise, and the goal is read off the fit.
    reads_off = subject.signature.target.whole and expected.is_partial and attempt.spread
    if (
        goal.relative
        and subject.has_value
        and not reads_off
        and (example := _depends_on_size(subject, expected))
    ):
        told = f"{subject.name} counts misses in units, but you asked for them relative to size"
        return _finding("fail", told, example, _ADVICE, "in_units")
    clause, assumption = assumed(attempt.spread)
    if subject.signature.by_period:
        clause = ", if every time is a whole number of periods, from 1 up"
    family = "" if attempt.spread == SYMMETRIC else attempt.spread
    found = [*results.complaints[:1], _stalls(subject, goal, results), _skew_bias(subject, expected)]
    if weaknesses := list(filter(None, found)):
        told, example = "; and ".join(w.limit for w in weaknesses), "\n".join(w.sentence for w in weaknesses)
        return _finding("limit", told, example, assumption=assumption, spread=family)
    if waste := next(filter(None, (recording.waste(subject) for recording in expected.recordings)), None):
        return _finding("limit", waste, assumption=assumption, spread=family)
    reading = ""
    if goal.needs_density and attempt.factor:
        scaled = "loss" if abs(np.log(attempt.factor)) < 0.05 else f"{attempt.factor:.2g} × loss"
        reading = (
            f"The density is exp(-{scaled}), up to a term in y. `recipe analyze` says what each output is."
        )
    return _finding(
        "pass", f"it recovers {expected.asked}{clause}", reading, assumption=assumption, spread=family
    )
