"""Labels that exist for only some rows or entries."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from recipe.formula.kernels import Array, softmax
from recipe.recordings.base import Answers, Recording, Trial
from recipe.targets.classes import yes_with
from recipe.targets.populations import Mix, Population
from recipe.targets.rows import stacked
from recipe.targets.signature import Signature

_CONFIRMED_PER_UNCHECKED = (0.01, 1)


@dataclass(frozen=True)
class Downsampled(Recording):
    name = "downsampled"
    stage = 3
    shows_spread = False
    keep_rate: float

    @classmethod
    def from_answers(cls, answers: Answers) -> Self:
        return cls(answers["keep_rate"])

    def stands_for(self, y: Array) -> Array:
        return np.where(y == 0, 1 / self.keep_rate, 1)

    def record(self, trial: Trial, signature: Signature) -> list[Trial]:
        y = trial.rows.data["y"]
        rows = trial.rows.weighted(1 / self.stands_for(y if y.ndim == 1 else y.argmax(axis=1)))
        dropped = "noes" if signature.target.is_class else "zeros"
        return [trial.recorded(rows, f"with {self.keep_rate:.3g} of the {dropped} kept")]


class SomeMissing(Recording):
    name = "some_missing"

    def record(self, trial: Trial, signature: Signature) -> list[Trial]:
        y = trial.rows.data["y"]
        halves = [np.broadcast_to(np.arange(y.shape[1]) % 2 == half, y.shape) for half in (0, 1)]
        parts = [trial.rows.with_columns(y=y * checked, mask=checked) for checked in halves]
        if (
            len(trial.truth.kinds) > 1
        ):  # Or unchecked labels would lower all kinds alike, and keep their order.
            likeliest = trial.rows.by_kind()[-1]
            none = np.zeros(likeliest.data["y"].shape, bool)
            parts.append(likeliest.with_columns(y=1.0 * none, mask=none).weighted(8))
        return [trial.recorded(stacked(parts), "with half or more of the labels unchecked")]


@dataclass(frozen=True)
class PositivesOnly(Recording):
    """A sample of the yeses is labeled 1, and a sample of everything is labeled 0."""

    name = "positives_only"
    shows_outcomes = False
    share: float  # Of yeses in the pile.

    @classmethod
    def from_answers(cls, answers: Answers) -> Self:
        return cls(answers["positive_share"])

    def arrange(self, mixes: list[Mix], signature: Signature) -> list[Mix]:
        """Kinds that were to be tried alone all go into one pile."""
        pooled = [mix.kinds for mix in mixes if len(mix.kinds) > 1]
        return [self._pile(kinds) for kinds in pooled or [tuple(mix.kinds[0] for mix in mixes)]]

    def _pile(self, kinds: tuple[Population, ...]) -> Mix:
        """In such shares that it has as many yeses as was stated."""
        chances = np.array(sorted({kind.mean for kind in kinds}))
        if chances[0] >= self.share:
            chances = np.r_[self.share / 4, chances]
        if chances[-1] <= self.share:
            chances = np.r_[chances, 1 - (1 - self.share) / 4]
        above = chances > self.share
        low, high = chances[~above].mean(), chances[above].mean()
        upper = (self.share - low) / (high - low)
        shares = np.where(above, upper / above.sum(), (1 - upper) / (~above).sum())
        return Mix(tuple(map(yes_with, chances)), tuple(shares))

    def record(self, trial: Trial, signature: Signature) -> list[Trial]:
        rows = trial.rows
        yeses = rows.weighted(rows.data["y"] / self.share)
        return [
            trial.recorded(
                stacked([rows.with_columns(y=0), yeses.weighted(ratio)]).merged(),
                f"with {ratio:g} confirmed yeses for each unchecked row",
            )
            for ratio in (_CONFIRMED_PER_UNCHECKED if signature.weighable else (1,))
        ]


class Soft(Recording):
    """Each label is a probability for each class, as a share of votes is."""

    name = "soft"
    is_drawn = False

    def record(self, trial: Trial, signature: Signature) -> list[Trial]:
        if signature.target.many_classes and not signature.data.get("y"):
            return [trial]  # Such a loss can be given a class that is drawn from each label.
        rows, parts = trial.rows, []
        for kind in rows.by_kind():
            true = np.average(kind.data["y"], axis=0, weights=kind.weights)
            parts.append(kind.with_columns(y=0.8 * true + 0.2 * kind.data["y"]))
        return [trial.recorded(stacked(parts), "given as shares of votes"), trial]


class Teacher(Recording):
    """A larger model, which knows the truth, has scored every example."""

    name = "teacher"
    is_drawn = fits_a_row = False

    def arrange(self, mixes: list[Mix], signature: Signature) -> list[Mix]:
        certain = [mix for mix in mixes if len(mix.kinds[0].atoms) == 1]
        return certain if signature.target.in_lists else mixes

    def record(self, trial: Trial, signature: Signature) -> list[Trial]:
        if signature.target.in_lists:
            return [trial]
        logits = np.log([kind.weights for kind in trial.truth.kinds])[trial.rows.kinds]
        if "teacher" in signature.data:
            return [replace(trial, rows=trial.rows.with_columns(teacher=logits))]
        if signature.data.get("y"):
            return [replace(trial, rows=trial.rows.with_columns(y=softmax(logits)))]
        return [
            trial.recorded(trial.rows.with_columns(y=logits.argmax(axis=1)), "with the teacher's top class")
        ]
