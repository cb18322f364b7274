"""What every recording must say about itself, and the trial that it helps to make."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from recipe.formula.kernels import Array
from recipe.registry import Named
from recipe.targets.populations import Mix, Population
from recipe.targets.rows import Rows
from recipe.targets.signature import Layout, Signature
from recipe.training.subject import Subject

Answers = Mapping[str, Any]


@dataclass(frozen=True)
class Trial:
    """A known truth, and the rows that were recorded of it."""

    truth: Mix
    rows: Rows
    how: tuple[str, ...] = ()  # Phrases that say how they were recorded.
    limit: str = ""  # If set, missing the goal here is this known weakness, not a failure.

    @property
    def rescaled(self) -> bool:
        return self.truth.kinds[0].scale != 1

    def recorded(self, rows: Rows, *how: str) -> "Trial":
        return replace(self, rows=rows, how=(*self.how, *how))


def labels_in(answers: Answers) -> list[str]:
    """Each way of recording that `labels` names."""
    labels = answers.get("labels", [])
    return [labels] if isinstance(labels, str) else list(labels)


class Recording(Named, ABC):
    # Lower ones act first: a total builds up, is noticed, is labeled, is sampled, and may then be mistyped.
    stage = 2
    layouts: tuple[Layout, ...] = (Layout.PLAIN,)  # What a loss may take as one example of such rows.
    is_exact = False  # The rows are the truth itself.
    is_partial = False  # Part of the distribution is never seen, so a family may have to be assumed.
    is_drawn = True  # A label is one draw, so that a row has a likelihood.
    shows_outcomes = True  # Labels can be compared with predictions row by row.
    shows_spread = True  # The labels spread as the outcomes do.
    fits_a_row = True  # A row of a table can hold one example.

    @classmethod
    def is_stated(cls, answers: Answers) -> bool:
        return cls.name in labels_in(answers)

    @classmethod
    def from_answers(cls, answers: Answers) -> Self:
        return cls()

    def populations(self, usual: list[Population], signature: Signature, spread: str) -> list[Population]:
        """The truths that such rows can come from."""
        return usual

    def arrange(self, mixes: list[Mix], signature: Signature) -> list[Mix]:
        """The kinds of row that have to stand side by side."""
        return mixes

    @abstractmethod
    def record(self, trial: Trial, signature: Signature) -> list[Trial]:
        """Each way in which the trial's rows may have been recorded."""

    def waste(self, subject: Subject) -> str:
        """How a loss that recovers the goal still makes poor use of such rows."""
        return ""

    def stands_for(self, y: Array) -> Array:
        """How many rows of the population each recorded row stands for."""
        return np.ones(len(y))

    def as_recorded(self, chances: Array, size: int) -> Array:
        """The probability of each recorded class, from that of each true one."""
        return chances
