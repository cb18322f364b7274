"""How the truth becomes rows: censored, mislabeled, sampled, grouped, or exactly as it is."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from recipe.recordings.base import Recording, labels_in
from recipe.registry import named_in


@cache
def recordings() -> dict[str, type[Recording]]:
    return {kind.name: kind for kind in named_in(__name__, Recording)}


def recordings_for(answers: Mapping[str, Any]) -> tuple[Recording, ...]:
    """Those that the answers state, in the order in which they act on the truth."""
    for name in labels_in(answers):
        if name not in recordings():
            raise LookupError(f"No recording is named `{name}`.")
    stated = [kind.from_answers(answers) for kind in recordings().values() if kind.is_stated(answers)]
    return tuple(sorted(stated, key=lambda recording: recording.stage))
