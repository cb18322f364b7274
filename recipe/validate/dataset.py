"""From a table to features, labels and the other columns that a loss reads."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from recipe.checks.findings import Finding
from recipe.errors import InputError, quote, suggest
from recipe.formula.kernels import Array
from recipe.targets.base import Target
from recipe.targets.columns import COLUMNS
from recipe.targets.signature import Batch
from recipe.training.subject import take
from recipe.validate.table import Column, Table

MAX_LEVELS = 50
MAX_FEATURES = 500
_NO_YES = [("false", "true"), ("no", "yes"), ("n", "y"), ("f", "t")]


@dataclass(frozen=True)
class Selection:
    """Which column plays which part."""

    y: str
    features: Sequence[str] = ()
    drop: Sequence[str] = ()
    # From `weight`, `exposure`, `event`, ... to a column.
    columns: Mapping[str, str] = field(default_factory=dict)
    group: str | None = None
    time: str | None = None
    order: Sequence[str] = ()
    predictions: Sequence[str] = ()


@dataclass(frozen=True)
class Dataset:
    x: Array
    names: list[str]
    data: Batch  # `y`, and whichever of the other columns were given.
    weights: Array | None = None
    groups: Array | None = None
    times: Array | None = None
    classes: list[str] = field(default_factory=list)
    predictions: dict[str, Array] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.x)

    def rows(self, rows: Array | slice) -> "Dataset":
        weights, groups, times = (
            None if each is None else each[rows] for each in (self.weights, self.groups, self.times)
        )
        return replace(
            self,
            x=self.x[rows],
            data=take(self.data, rows),
            weights=weights,
            groups=groups,
            times=times,
            predictions=take(self.predictions, rows),
        )

    def at_most(self, count: int) -> "Dataset":
        """A random part, of whole groups if there are any."""
        if len(self) <= count:
            return self
        rng = np.random.default_rng(0)
        if self.groups is None:
            return self.rows(np.sort(rng.choice(len(self), count, replace=False)))
        return self.rows(
            (rng.permutation(int(self.groups.max()) + 1) <= self.groups.max() * count / len(self))[
                self.groups
            ]
        )


def as_flags(column: Column) -> Column:
    """Yes and no, or true and false, as 1 and 0."""
    words = [level.lower() for level in column.levels or ()]
    for no, yes in _NO_YES:
        if words and set(words) <= {no, yes}:
            return _mapped(column, [float(word == yes) for word in words])
    return column


def _mapped(column: Column, numbers: list[float]) -> Column:
    return Column(column.name, np.r_[numbers, np.nan][np.nan_to_num(column.values, nan=-1).astype(int)])


def _require(table: Table, column: Column, fine: Array, problem: str, hint: str = "") -> None:
    if (wrong := np.flatnonzero(~fine & ~np.isnan(column.values))).size:
        raise table.complaint(column.name, wrong[0], column.shown(wrong[0]), problem, hint)


def _require_one_spelling(table: Table, column: Column) -> None:
    """`North` and `north.` may be one category or two, and only the user knows."""
    seen: dict[str, int] = {}
    for place, level in enumerate(column.levels or ()):
        if (first := seen.setdefault(level.casefold().rstrip("."), place)) != place:
            rarer, other = sorted((first, place), key=lambda each: (column.values == each).sum())
            common = quote((column.levels or [])[other])
            _require(
                table,
                column,
                column.values != rarer,
                f"is nearly {common}",
                "Spell them alike, or more differently.",
            )


def _numbers(table: Table, name: str) -> Column:
    column = as_flags(table.column(name))
    _require(table, column, np.full(table.rows, not column.levels), "is not a number")
    return column


def _classes(table: Table, target: Target, chosen: Selection) -> tuple[Column, list[str]]:
    if chosen.order:
        column = table.words(chosen.y)
        places = _mapped(
            column, [chosen.order.index(word) if word in chosen.order else -1 for word in column.levels or ()]
        )
        _require(table, column, places.values >= 0, "is not in --order")
        return places, list(chosen.order)
    column = as_flags(table.column(chosen.y))
    _require_one_spelling(table, column)
    if column.levels and (target.ordered or not target.many_classes):
        listed = ",".join(column.levels[:8])
        raise InputError(
            f"The labels in {quote(chosen.y)} are words, and recipe cannot know their order.",
            f"State it from lowest to highest{'' if target.many_classes else ', no before yes'}, as in "
            f"--order {quote(listed)}.",
        )
    if column.levels or not target.many_classes:
        return column, column.levels or ["0", "1"]
    _require(table, column, column.values % 1 == 0, "is not a class", "Classes are whole numbers or words.")
    known = np.unique(column.values[~np.isnan(column.values)])
    return Column(
        column.name, np.where(np.isnan(column.values), np.nan, np.searchsorted(known, column.values))
    ), [f"{value:g}" for value in known]


def _labels(table: Table, target: Target, chosen: Selection, soft: bool) -> tuple[Column, list[str]]:
    column, classes = _classes(table, target, chosen) if target.is_class else (_numbers(table, chosen.y), [])
    if len(classes) > MAX_LEVELS:
        raise InputError(
            f"{quote(chosen.y)} has {len(classes):,} classes, and recipe fits at most {MAX_LEVELS}."
        )
    y = column.values
    fine = (y > target.low if target.open_below else y >= target.low) & (y <= target.high)
    fine |= "label_variance" in chosen.columns  # An error may take a label anywhere.
    fine |= (y == 0) & ("width" in chosen.columns)  # The lowest range may start at 0.
    fine &= (y % 1 == 0) | (not target.whole) | soft
    _require(
        table,
        column,
        fine,
        f"is not {target.domain}, as the target `{target.name}` needs",
        "Correct the data, or change `target` in the spec.",
    )
    return column, classes


def _side_column(table: Table, role: str, name: str) -> Column:
    if role not in COLUMNS or role == "mask":
        raise InputError(f"No loss reads a column called {quote(role)}.", suggest(role, COLUMNS))
    column = _numbers(table, name)
    if role in ("event", "treated"):
        _require(table, column, np.isin(column.values, (0, 1)), "is not 0 or 1")
    elif role in ("exposure", "trials", "propensity"):
        _require(table, column, column.values > 0, f"is not above 0, as `{role}` must be")
    elif role == "treatment_chance":
        _require(table, column, (column.values > 0) & (column.values < 1), "is not above 0 and below 1")
    elif role not in ("cap", "cutoff", "baseline"):
        _require(table, column, column.values >= 0, f"is below 0, which `{role}` cannot be")
    return column


def _gives_away(feature: Column, y: Array, categorical: bool) -> bool:
    """Knowing roughly where this one feature lies leaves almost nothing of the label's variance."""
    known = np.flatnonzero(~np.isnan(feature.values + y))
    rows = known[:: max(len(known) // 20_000, 1)]
    x, y = feature.values[rows], y[rows]
    if len(rows) < 40 or not np.ptp(y):
        return False
    bins = (
        x.astype(int)
        if feature.levels
        else np.searchsorted(np.quantile(x, np.linspace(0, 1, min(len(x) // 5, 200))), x)
    )
    labels = y[:, None] == np.unique(y) if categorical else np.searchsorted(np.sort(y), y)[:, None]
    sizes = np.maximum(np.bincount(bins), 1)
    left = sum(((each - (np.bincount(bins, each) / sizes)[bins]) ** 2).sum() for each in labels.T * 1.0)
    return bool(
        left / max(len(y) - len(np.unique(bins)), 1)
        < (0.05 if categorical else 0.02) * labels.var(axis=0).sum()
    )


def _features(table: Table, chosen: Selection, notes: list[Finding]) -> list[Column]:
    used = {
        chosen.y,
        chosen.group,
        chosen.time,
        *chosen.columns.values(),
        *(name for each in chosen.predictions for name in each.split("+")),
    }
    for name in chosen.drop:
        table.source(name)
    if chosen.y in chosen.features:
        raise InputError(f"{quote(chosen.y)} is the label, so it cannot be a feature too.")
    kept = []
    for name in dict.fromkeys(chosen.features or [each for each in table.names if each not in used]):
        if name in chosen.drop:
            continue
        column = as_flags(table.column(name))
        many = len(column.levels or ()) > min(MAX_LEVELS, max(table.rows // 2, 2))
        if many and chosen.features:
            raise InputError(
                f"{quote(name)} has {len(column.levels or ()):,} different words, too many for a category.",
                "Leave it out, or group its values.",
            )
        if many or np.isnan(column.values).all():
            why = f"it has {len(column.levels or ()):,} different words" if many else "it is empty"
            notes.append(Finding("columns", "limit", f"{quote(name)} is left out: {why}"))
        else:
            _require_one_spelling(table, column)
            kept.append(column)
    return kept


def build(
    table: Table, target: Target, chosen: Selection, soft: bool = False
) -> tuple[Dataset, list[Finding]]:
    notes: list[Finding] = []
    label, classes = _labels(table, target, chosen, soft)
    sides = {role: _side_column(table, role, name) for role, name in chosen.columns.items()}
    features = _features(table, chosen, notes)
    group = table.words(chosen.group) if chosen.group else None
    time = table.moments(chosen.time) if chosen.time else None
    predicted = {each: [_numbers(table, name) for name in each.split("+")] for each in chosen.predictions}
    every = [
        label,
        *sides.values(),
        *features,
        *filter(None, (group, time)),
        *(c for each in predicted.values() for c in each),
    ]
    missing = {column.name: gaps for column in every if (gaps := np.isnan(column.values)).any()}
    whole = ~np.any([np.zeros(table.rows, bool), *missing.values()], axis=0)
    counts = ", ".join(f"{quote(name)} {gaps.sum():,}" for name, gaps in missing.items())
    if whole.sum() < 10:
        raise InputError(
            f"Only {whole.sum()} of {table.rows:,} rows are complete, and recipe needs 10.",
            f"Missing values: {counts}." * bool(missing),
        )
    if missing:
        notes.append(
            Finding(
                "missing",
                "limit",
                f"{(~whole).sum():,} of {table.rows:,} rows are left out for missing values",
                f"Missing by column: {counts}.",
            )
        )
    if not np.ptp(label.values[whole]):
        raise InputError(f"Every label in {quote(chosen.y)} is the same, so there is nothing to predict.")
    for column in features:
        if _gives_away(column, label.values, bool(classes) and not soft):
            notes.append(
                Finding(
                    "leak",
                    "limit",
                    f"{quote(column.name)} all but gives the label away",
                    advice="If it is not known when you predict, --drop it.",
                )
            )
    names = [
        name
        for c in features
        for name in ([f"{c.name}={level}" for level in c.levels[1:]] if c.levels else [c.name])
    ]
    if len(names) > MAX_FEATURES:
        raise InputError(
            f"The features make {len(names):,} columns, and recipe fits at most {MAX_FEATURES}.",
            "Choose some with --features.",
        )
    x, place = np.empty((int(whole.sum()), len(names))), 0
    for column in features:
        values = column.values[whole, None]
        block = values == np.arange(1, len(column.levels)) if column.levels else values
        x[:, place : place + block.shape[1]], place = block, place + block.shape[1]
    data = {"y": label.values[whole]} | {role: column.values[whole] for role, column in sides.items()}
    weights = data.pop("weight", None)
    if weights is not None and not weights.any():
        raise InputError("Every weight is 0.")
    dataset = Dataset(
        x,
        names,
        data,
        weights,
        np.unique(group.values[whole], return_inverse=True)[1] if group else None,
        time.values[whole] if time else None,
        classes,
        {
            name: np.column_stack([c.values[whole] for c in each]).squeeze()
            for name, each in predicted.items()
        },
    )
    return dataset, notes
