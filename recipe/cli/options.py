"""Options that several commands share."""

from enum import StrEnum
from typing import Annotated

import typer

from recipe.errors import InputError, quote


class Style(StrEnum):
    text = "text"
    json = "json"


Format = Annotated[Style, typer.Option("--format", help="How to print the result.")]
Set = Annotated[list[str] | None, typer.Option("--set", metavar="K=V", help="A parameter's value.")]
Target = Annotated[
    str | None, typer.Option("--target", metavar="T", help="What y is: real, positive, count, binary, ...")
]


def pairs(option: str, given: list[str] | None) -> dict[str, str]:
    """Repeated `--option KEY=VALUE` flags, by key."""
    found: dict[str, str] = {}
    for text in given or []:
        key, equals, value = (part.strip() for part in text.partition("="))
        if not (key and equals):
            raise InputError(f"{option} takes KEY=VALUE, not {quote(text)}.")
        if found.setdefault(key, value) != value:
            raise InputError(f"{option} gives {quote(key)} two values.", "Keep one.")
    return found
