"""`validate`, and answers suggested by data."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from recipe.api.checking import examine
from recipe.api.resolving import Source, designed
from recipe.catalogue.questions import metric_in
from recipe.checks.expectations import Expectations
from recipe.checks.findings import Finding, all_hold
from recipe.design.answers import spelled
from recipe.design.choosing import Chooser
from recipe.errors import InputError
from recipe.goals.centers import Mode
from recipe.loss.definition import Loss
from recipe.loss.evaluator import Evaluator
from recipe.recordings.sampled import Soft
from recipe.targets.columns import COLUMNS
from recipe.validate import assumptions, comparing, dataset, suggesting
from recipe.validate.comparing import Entry, Progress, Score
from recipe.validate.dataset import Dataset, Selection
from recipe.validate.fitting import fit
from recipe.validate.table import Table

_MOST_RIVALS = 6
_LONGEST_LIST = 500


@dataclass(frozen=True)
class Fitted:
    loss: str
    coefficients: dict[str, float | None]
    converged: bool


@dataclass(frozen=True)
class Validation:
    ok: bool
    rows: int
    folds: str
    measure: str
    scores: list[Score]
    fits: list[Fitted]  # The spec's own loss first.
    findings: list[Finding]  # Failures first.


def _sized(loss: Loss, rows: Dataset) -> Loss:
    periods = loss.signature.by_period
    size = len(rows.classes) or (int(np.ceil(rows.data["y"].max())) if periods else loss.size)
    if periods and (size or 0) > dataset.MAX_LEVELS:
        raise InputError(
            f"The times run to {size:,}, and `{loss.name}` has one output for each period.",
            f"Count time in at most {dataset.MAX_LEVELS} periods.",
        )
    sized = replace(loss, size=size)
    if len(rows.classes) > 2 and sized.signature.size != size:
        raise InputError(f"The spec has {sized.signature.size} classes, and the data has {size}.")
    return sized


def _lacking(loss: Loss, rows: Dataset) -> list[str]:
    return [name for name in loss.data_dims if name not in (*rows.data, "mask")]


def _require_columns(loss: Loss, rows: Dataset) -> None:
    for name in _lacking(loss, rows):
        flag = f"--{name} NAME" if name in ("exposure", "event") else f"--column {name}=NAME"
        raise InputError(
            f"`{loss.name}` needs `{name}`: {COLUMNS[name].meaning}.", f"Name its column with {flag}."
        )
    if unread := [
        name for name in rows.data if name not in (*loss.data_dims, "cap", "y", "under_cost", "over_cost")
    ]:
        raise InputError(
            f"`{loss.name}` does not read `{unread[0]}`, so that column would be ignored.",
            "Leave it out, or change the spec's answers to say that you have it.",
        )
    if loss.signature.by_period and "cutoff" in rows.data and rows.data["cutoff"].min() >= 0.01:
        raise InputError(
            "Nobody was watched from age 0, so the first periods' risk cannot be learned.",
            "Count time from the youngest age at entry, or state a `spread`.",
        )
    if loss.kind.in_lists and (rows.groups is None or np.bincount(rows.groups).max() > _LONGEST_LIST):
        raise InputError(
            f"A ranking needs lists of at most {_LONGEST_LIST} items.",
            "Name the column that says which list a row is in with --group.",
        )


def _require_a_table(loss: Loss, expected: Expectations, labels: str) -> None:
    target = loss.kind
    one_label = target.in_lists or not loss.data_dims.get("y")
    if not (target.tabular and one_label and all(recording.fits_a_row for recording in expected.recordings)):
        hint = "Compare models on held-out data in your own training code."
        if target.has_flags and not target.is_image:
            hint = "Validate one tag at a time, as `binary`."
        raise InputError(
            f"One row of a table cannot hold an example of `{target.name}` with labels `{labels}`.", hint
        )
    if expected.goal is None or expected.goal.is_open:
        raise InputError(
            "With `goal: other` there is no measure to compare losses by.", "State a goal, or a cost formula."
        )


def _why_not_fitted(rival: Loss, rows: Dataset) -> str:
    if lacking := _lacking(rival, rows):
        return f"it needs `{lacking[0]}`"
    if rival.signature.pairwise and len(rows) > 3000:
        return "it compares every pair of rows"
    return "it counts time in periods" if rival.signature.by_period else ""


def validate(
    spec: Source,
    data: str | os.PathLike[str],
    y: str,
    *,
    features: Sequence[str] = (),
    drop: Sequence[str] = (),
    columns: Mapping[str, str] | None = None,
    group: str | None = None,
    time: str | None = None,
    order: Sequence[str] = (),
    predictions: Sequence[str] = (),
    progress: Progress = lambda *_: None,
) -> Validation:
    """Test a spec's assumptions on a table, and compare its loss with its rivals there.

    `columns` maps `weight`, `exposure`, `event` and the like to the table's own column names.
    """
    file, design = designed(spec)
    chooser, own = Chooser(file.problem), design.as_loss(file.problem.answers["target"])
    target, expected = own.kind, chooser.expected
    _require_a_table(own, expected, spelled(file.problem.answers["labels"]))
    progress("reading", 0, 1)
    chosen = Selection(y, features, drop, columns or {}, group, time, list(order), predictions)
    rows, notes = dataset.build(Table(Path(data)), target, chosen, soft=bool(expected.recorded_as(Soft)))
    if "weight" in own.data_dims and rows.weights is not None:
        rows = replace(rows, data=rows.data | {"weight": rows.weights}, weights=None)
    own = _sized(own, rows)
    _require_columns(own, rows)
    entries = [Entry(own)]
    for loss, fits in chooser.rivals_of(design):
        if why := _why_not_fitted(loss, rows):
            notes.append(Finding("rivals", "skipped", f"{loss.name} is not fitted: {why}"))
        elif len(entries) <= _MOST_RIVALS or not fits:
            entries.append(Entry(_sized(loss, rows), fits))
    pairwise = own.signature.pairwise
    if (own.signature.coupled or target.in_lists) and (
        rows.weights is not None or (pairwise and len(rows) > 5000)
    ):
        limits = "no weights and at most 5,000 rows" if pairwise else "no weights"
        raise InputError(f"`{own.name}` compares rows with each other, so it takes {limits}.")
    of_the_shape = chooser.goal.needs_density or isinstance(chooser.goal, Mode)
    spread_varies = of_the_shape and file.problem.answers.get("spread") == "varying"
    with np.errstate(all="ignore"):
        models = []
        for step, entry in enumerate(entries):
            progress(f"fitting {entry.loss.name}", step, 2 * len(entries))
            models.append(fit(Evaluator(entry.loss), rows, spread_varies))
        notes += [*comparing.column_notes(models[0]), *comparing.troubles(models)]
        fitted = [Fitted(model.loss.name, model.coefficients(rows), model.converged) for model in models]
        measure, scores, conclusions = comparing.compare(entries, rows, expected, spread_varies, progress)
        progress("testing assumptions", 1, 1)
        tested = assumptions.examine(own, rows, expected)
    if (metric := metric_in(file.problem.answers)) and not metric.is_validated:
        told = (
            f"the scores here are {measure}, which can rank models otherwise than your metric, {metric.says}"
        )
        notes.append(Finding("metric", "limit", told, advice="Compute that on held-out predictions too."))
    failed = [found for found in examine(file, audit=False).findings if found.status == "fail"]
    findings = sorted([*failed, *notes, *tested, *conclusions], key=lambda found: found.status != "fail")
    how = "in time order" if time else f"by {group}" if group else "at random"
    return Validation(
        all_hold(findings), len(rows), f"{comparing.FOLDS} folds, {how}", measure, scores, fitted, findings
    )


def suggest_answers(data: str | os.PathLike[str], y: str) -> suggesting.Suggestion:
    return suggesting.suggest(Table(Path(data)).column(y))
