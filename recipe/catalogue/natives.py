"""The libraries that already have a loss."""

from functools import cache
from typing import Any

from recipe.catalogue import files
from recipe.catalogue.questions import expand_groups
from recipe.loss.definition import Loss


@cache
def table() -> dict[str, dict[str, Any]]:
    return dict(files.read(files.ROOT / "natives.yaml"))


def natives(loss: Loss, spelled: dict[str, Any] | None = None) -> dict[str, Any]:
    """From each library to its call or its settings, with the parameters filled in."""
    row, values = dict(table().get(loss.name, {})), spelled or dict(loss.params)
    if loss.target not in expand_groups(row.pop("targets", [])):
        return {}
    return {
        library: use.format(**values)
        if isinstance(use, str)
        else {key: values[text[1:-1]] if text.startswith("{") else text for key, text in use.items()}
        for library, use in row.items()
    }


def built_in(loss: Loss) -> list[str]:
    lines = []
    for library, use in natives(loss).items():
        if not isinstance(use, str):
            use = ", ".join(f"{key}={value!r}" for key, value in use.items())
        lines.append(f"{library}: {use.replace(', reduction=reduction', '')}")
    return lines
