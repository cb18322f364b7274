"""A spec as text: a new one, or one with other answers, another loss or another design."""

from collections.abc import Mapping
from typing import Any

from recipe.design.answers import Problem
from recipe.design.model import Design, Insisted
from recipe.errors import InputError
from recipe.spec.model import VERSION
from recipe.spec.reading import SpecFile, from_text
from recipe.spec.splicing import Yaml, dump
from recipe.spec.staleness import changed_sections, fingerprint

_TUNABLE = ("loss", "modifiers", "params", "formula", "terms", "predict", "penalty", "assumptions")


def _opened(text: str) -> Yaml:
    opened = Yaml(text)
    if opened.document.places[()].is_flow:
        raise InputError(
            "The spec is written in braces, so a section cannot be added to it.",
            "Write it as `key: value` lines.",
        )
    return opened


def as_written(insisted: Insisted | None) -> dict[str, Any]:
    return insisted.model_dump(exclude_defaults=True) if insisted else {}


def _change_loss(spec: Yaml, before: dict[str, Any], after: dict[str, Any]) -> None:
    places = spec.document.places
    if ("loss",) not in places:
        spec.add(("loss",), after, places["design",].entry.line if ("design",) in places else None)
    elif not after:
        spec.remove(("loss",))
    else:
        spec.change(("loss",), before, after)


def edited(base: SpecFile, given: Mapping[str, Any], insisted: Insisted | None) -> SpecFile:
    """With these answers and this loss. A parameter that is an alias of an answer follows that answer."""
    spec = _opened(base.text)
    if (before := as_written(base.spec.loss)) != (after := as_written(insisted)):
        _change_loss(spec, before, after)
    spec.change(("answers",), base.problem.given, dict(given))
    return from_text(base.path, spec.text)


def with_design(
    text: str, problem: Problem, insisted: Insisted | None, design: Design, base: SpecFile | None
) -> str:
    """What was tuned by hand in the design of `base` stays as a comment."""
    by_hand = base and base.spec.design and "design" in changed_sections(base.spec, base.problem)
    signed = design.model_copy(update={"fingerprint": fingerprint(problem, insisted, design)})
    written = {"loss": design.loss, "params": design.params} | signed.model_dump(exclude_defaults=True)
    spec = _opened(text)
    try:
        if ("design",) in spec.document.places:
            spec.rewrite(("design",), written, _TUNABLE if by_hand else ())
        else:
            spec.add(("design",), written, spec.end_line())
    except InputError as error:
        raise InputError(f"With its design, the spec could not be read again. {error.message}") from None
    return spec.text


def fresh(description: str, problem: Problem, insisted: Insisted | None) -> str:
    """The user's part of a new spec."""
    sections = {
        "version": VERSION,
        "problem": description,
        "answers": problem.given,
        "loss": as_written(insisted),
    }
    return dump({key: value for key, value in sections.items() if value})
