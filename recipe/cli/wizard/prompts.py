"""Prompts with a back key."""

import shutil
import textwrap
from collections.abc import Callable, Sequence
from typing import Any

import questionary
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent, merge_key_bindings

from recipe.cli.output import say, visible
from recipe.errors import InputError

_STYLE = questionary.Style(
    [("example", "fg:ansibrightblack"), ("pointer", "fg:ansicyan bold"), ("answer", "fg:ansicyan")]
)
_TYPED = 8  # Columns that a short answer takes.
Option = tuple[Any, str, str]  # A value, its words, and an example.


class BackError(Exception):
    """The user pressed the back key."""


def _ask(question: questionary.Question) -> Any:
    keys = KeyBindings()

    @keys.add("s-tab", eager=True)
    def _back(event: KeyPressEvent) -> None:
        event.app.erase_when_done = True
        event.app.exit(exception=BackError())

    application = question.application
    application.key_bindings = merge_key_bindings([application.key_bindings or KeyBindings(), keys])
    try:
        return question.unsafe_ask()
    except EOFError:
        raise KeyboardInterrupt from None


def select(message: str, options: Sequence[Option], default: Any = None) -> Any:
    room = shutil.get_terminal_size().columns - 4
    width = min(max(len(words) for _, words, _ in options) + 2, room)

    def title(words: str, example: str) -> list[tuple[str, str]]:
        gap = " " * max(min(width, room - len(example)) - len(words), 2)
        if len(words + gap + example) > room:  # It goes on a line of its own.
            gap, example = "\n     ", textwrap.shorten(example, max(room - 2, 10), placeholder="…")
        return [("", visible(words)), ("class:example", visible(gap + example))]

    choices = [
        questionary.Choice(title(words, example), place) for place, (_, words, example) in enumerate(options)
    ]
    start = next(
        (choice for choice, option in zip(choices, options, strict=True) if option[0] == default), None
    )
    question = questionary.select(visible(message), choices, default=start, style=_STYLE, instruction=" ")
    question.application.erase_when_done = True
    value, words, _ = options[_ask(question)]
    asked = textwrap.fill(visible(f"? {message}"), room + 3, subsequent_indent="  ")
    fits = len(asked.splitlines()[-1]) + len(words) < room + 3
    questionary.print(asked, "bold", end=" " if fits else "\n  ")
    questionary.print(visible(words), "fg:ansicyan")
    return value


def text(message: str, hint: str = "", default: str = "", check: Callable[[str], object] = str) -> str:
    """Asks again until `check` raises no InputError. That is printed whole, which a toolbar would cut."""
    room = shutil.get_terminal_size().columns - 4
    if len(message) + len(hint) + _TYPED > room:  # The terminal would break it in the middle of a word.
        message, hint = textwrap.fill(message, room, subsequent_indent="  "), f"\n  {hint}"
    while True:
        asked = questionary.text(visible(message), default, style=_STYLE, instruction=hint or None)
        default = str(_ask(asked)).strip()
        try:
            check(default)
        except InputError as error:
            say((str(error), "red"), indent=2)
        else:
            return default
