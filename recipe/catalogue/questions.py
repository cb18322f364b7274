"""The questions, and the conditions by which everything in the catalogue refers to answers.

This loads before the first question is shown, so it uses nothing slower to import than PyYAML.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from recipe.catalogue import files
from recipe.catalogue.numbers import Range

Answers = Mapping[str, Any]


@cache
def _file() -> Any:
    return files.read(files.ROOT / "questions.yaml")


def entries(answer: Any) -> list[Any]:
    """An answer may be one value or several."""
    return list(answer) if isinstance(answer, list | tuple) else [answer]


def expand_groups(values: Any) -> tuple[Any, ...]:
    """One value or several, with names such as `numeric` replaced by their members."""
    groups = _file()["groups"]
    found = (expand_groups(groups[value]) if value in groups else [value] for value in entries(values))
    return tuple(dict.fromkeys(member for members in found for member in members))


def _allows(allowed: tuple[Any, ...], answer: Any) -> bool:
    if allowed == ("given",):
        return answer is not None
    return any(each in allowed for each in answer) if isinstance(answer, list) else answer in allowed


@dataclass(frozen=True)
class Condition:
    """Holds if all the answers in any one option have an allowed value. `given` allows any answer."""

    options: tuple[dict[str, tuple[Any, ...]], ...]

    @classmethod
    def of(cls, raw: Any) -> "Condition":
        if raw is True or raw is None:
            raw = {}
        listed = [] if raw in ("never", False) else raw if isinstance(raw, list) else [raw]
        return cls(tuple({key: expand_groups(values) for key, values in option.items()} for option in listed))

    def holds(self, answers: Answers) -> bool:
        return any(
            all(_allows(allowed, answers.get(key)) for key, allowed in option.items())
            for option in self.options
        )

    @property
    def keys(self) -> list[str]:
        return list(dict.fromkeys(key for option in self.options for key in option))


@dataclass(frozen=True)
class Choice:
    value: str | bool | list[str]
    when: Condition
    says: str = ""  # Empty if the menu leaves it out.
    example: str = ""
    means: str | None = None  # The value that it is another word for.
    asked: str = ""  # Completes "you asked for ...".
    stated: str = ""  # Completes "you said that ...".
    cost: str | None = None  # The true cost of predicting z, or of the weights under a prior, as a formula.
    only_if_stated: bool = False  # It leaves out part of the target's range, so it is never assumed.
    is_rare: bool = False  # It is in a second menu.
    suits_if: str = ""  # A yes-or-no question, for someone who is not sure.
    is_fallback: bool = False  # It suits someone who says no to all of those.
    implies: Answers = field(default_factory=dict)  # The later answers that it settles.
    rewards: str = ""  # What a metric rewards.
    is_validated: bool = False  # `validate` ranks models as this metric does.
    caution: str = ""  # What its prediction means, where that may surprise.
    rule: str = ""  # The decision rule that an export carries for it.


@dataclass(frozen=True)
class Question:
    key: str
    step: int
    ask_as: str
    applies: Condition
    ask: Condition
    required: Condition
    default_where: Condition
    choices: tuple[Choice, ...] = ()
    number: Range | None = None
    text: bool = False
    binding: bool = False
    default: float | None = None
    example: str = ""
    unsure: str = ""
    at_review: bool = False  # Few need it, so it is offered with the result and not asked.
    more: str = ""  # Examples of its rare choices.
    instead: Mapping[str, str] | None = (
        None  # The `key` of a question that can settle this one, as it `says`.
    )
    otherwise: str = ""  # What to do if no choice is right.

    def open_choices(self, answers: Answers) -> list[Choice]:
        return [choice for choice in self.choices if choice.when.holds(answers)]

    def chosen(self, answers: Answers) -> Choice | None:
        return next(
            (c for c in self.choices if c.value == answers.get(self.key) and c.when.holds(answers)), None
        )

    def default_for(self, answers: Answers) -> Any:
        if self.required.holds(answers) or not self.default_where.holds(answers):
            return None
        return next((choice.value for choice in self.choices if choice.when.holds(answers)), self.default)


def _question(raw: dict[str, Any]) -> Question:
    choices = [
        Choice(**choice | {"when": Condition.of(choice.get("when"))}) for choice in raw.get("choices", [])
    ]
    parsed: dict[str, Any] = {
        "applies": Condition.of(raw.get("applies")),
        "ask": Condition.of(raw.get("ask")),
        "required": Condition.of(raw.get("required", False)),
        "default_where": Condition.of(raw.get("default_where")),
        "choices": tuple(choices),
        "number": Range(**raw["number"]) if "number" in raw else None,
    }
    return Question(**raw | parsed)


@cache
def questions() -> dict[str, Question]:
    """In the order they are asked. A question's conditions name only those before it."""
    return {raw["key"]: _question(raw) for raw in _file()["questions"]}


def metric_in(answers: Answers) -> Choice | None:
    return questions()["judged_by"].chosen(answers)


def implied_by(answers: Answers) -> Answers:
    return metric.implies if (metric := metric_in(answers)) else {}


def departures(answers: Answers) -> list[str]:
    """The binding answers that are not at their defaults."""
    return [key for key, q in questions().items() if q.binding and answers.get(key) != q.default_for(answers)]


def step_titles() -> list[str]:
    return list(_file()["steps"])


@dataclass(frozen=True)
class Origin:
    tag: str
    meaning: str


@cache
def origins() -> dict[str, Origin]:
    return {key: Origin(**raw) for key, raw in files.read(files.ROOT / "origins.yaml").items()}
