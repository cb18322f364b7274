"""A new spec from answers, or an existing one with other answers."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from recipe.api.checking import SpecResult, examine
from recipe.design.answers import resolve, with_percent
from recipe.design.building import Outcome, build
from recipe.spec import reading, rendering
from recipe.spec.reading import SpecFile
from recipe.spec.writing import write_atomically, write_new, write_over


@dataclass(frozen=True)
class Draft:
    """A spec that is designed and measured, and not yet saved."""

    text: str
    outcome: Outcome
    base: SpecFile | None = None  # The spec that it changes.

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> SpecResult:
        """Over its base, it raises ChangedError if that file is no longer as it was read."""
        file = reading.from_text(Path(path), self.text)
        if not overwrite:
            write_new(file.path, self.text)
        elif self.base and self.base.path.resolve() == file.path.resolve():
            write_over(file.path, self.text, self.base.text)
        else:
            write_atomically(file.path, self.text)
        return examine(file, audit=False, just_built=self.outcome.chosen.findings)


def new(
    answers: Mapping[str, Any],
    loss: Mapping[str, Any] | None = None,
    problem: str = "",
    base: SpecFile | None = None,
) -> Draft:
    """Design a loss for these answers. With `base`, the rest of that spec is kept as it is."""
    resolved = resolve(with_percent(answers))
    insisted = reading.validated({"answers": answers, "loss": loss}).loss
    if base is None:
        text = rendering.fresh(problem, resolved, insisted)
    else:
        edited = rendering.edited(base, resolved.given, insisted)
        text, resolved, insisted = edited.text, edited.problem, edited.spec.loss
    outcome = build(resolved, insisted)
    return Draft(rendering.with_design(text, resolved, insisted, outcome.design, base), outcome, base)
