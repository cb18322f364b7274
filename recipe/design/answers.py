"""Read the user's answers, and fill in what they leave open. The wizard and `run` both come through here.

This loads before the first question is shown, so it does not import numpy or pydantic.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from recipe.catalogue.questions import Condition, Question, implied_by, questions
from recipe.errors import InputError, quote, suggest

NOT_SURE = "not_sure"
_WORDS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


@dataclass(frozen=True)
class Problem:
    given: dict[str, Any]  # As the user answered, in the questions' order.
    answers: dict[str, Any]  # With defaults, and with each synonym replaced.

    def stated(self, key: str) -> Any:
        """The answer, only if the user gave one."""
        if key in implied_by(self.answers):
            return self.answers[key]
        return None if self.given.get(key, NOT_SURE) == NOT_SURE else self.answers[key]

    @property
    def asked(self) -> str:
        goal = questions()["goal"].chosen(self.answers)
        assert goal is not None
        if self.answers.get("level"):
            return f"the {self.answers['level']:g} {self.answers['goal']}"
        return goal.asked

    @property
    def guesses(self) -> list[str]:
        """An assumption for each "not sure", and for each question that mattered and went unanswered."""
        notes = []
        for key, question in questions().items():
            silent = key not in self.given and is_open(question, self.answers) and key != "labels"
            if self.given.get(key) == NOT_SURE or silent:
                lead = "You did not say" if silent else "You were not sure"
                if choice := question.chosen(self.answers):
                    notes.append(f"{lead}: “{question.ask_as}” It is taken as “{choice.says}”.")
                elif question.unsure and question.default_where.holds(self.answers):
                    notes.append(question.unsure.replace("You were not sure", lead))
        return notes


def spelled(value: object) -> str:
    """An answer as it is typed."""
    if isinstance(value, list):
        return ("; " if isinstance(value[0], list) else ", ").join(map(spelled, value))
    return str(value).lower() if isinstance(value, bool) else str(value)


def is_open(question: Question, answers: Mapping[str, Any]) -> bool:
    """The wizard should put this question, given the answers before it."""
    if question.key in implied_by(answers) or not (
        question.applies.holds(answers) and question.ask.holds(answers)
    ):
        return False
    return not question.choices or sum(bool(choice.says) for choice in question.open_choices(answers)) > 1


def _blame(keys: list[str], answers: Mapping[str, Any]) -> str:
    return (
        " and ".join(f"`{key}: {spelled(answers[key])}`" for key in keys if key in answers)
        or "your other answers"
    )


def read(question: Question, raw: object, answers: Mapping[str, Any]) -> Any:
    """One answer, checked against its question and the answers before it."""
    value, key = _read(question, raw, answers), question.key
    if (settled := implied_by(answers).get(key, value)) != value:
        raise InputError(
            f"`judged_by: {answers['judged_by']}` means `{key}: {settled}`, not {quote(spelled(value))}.",
            "Keep one of the two.",
        )
    return value


def _read(question: Question, raw: object, answers: Mapping[str, Any]) -> Any:
    key = question.key
    if _as_word(raw) in (NOT_SURE, "unsure"):
        if question.required.holds(answers):
            raise InputError(f"`{key}` has no safe default, so it needs an answer.", question.ask_as)
        return NOT_SURE
    if question.number:
        number = question.number.read(key, raw)
        if key == "tolerance" and answers.get("errors") == "percent" and number >= 1:
            raise InputError(
                "With `errors: percent`, `tolerance` is a share.",
                f"Write it as {number:g}% or {number / 100:g}.",
            )
        if key == "ceiling" and answers.get("errors") == "percent" and number <= 0:
            raise InputError("With `errors: percent`, `ceiling` must be above 0, as the amounts are.")
        return number
    if question.text:
        if not isinstance(raw, str) or not raw.strip():
            raise InputError(f"`{key}` must be text, such as `{question.example}`.")
        return raw.strip()
    return _choice(question, raw, answers)


def _as_word(raw: object) -> str:
    return "_".join(str(raw).lower().replace("-", " ").split())


def _several(question: Question, parts: list[Any], answers: Mapping[str, Any]) -> Any:
    """Choices that hold at once, in any order."""
    values = list(dict.fromkeys(_choice(question, part, answers) for part in parts))
    if len(values) == 1:
        return values[0]
    known = [choice.value for choice in question.open_choices(answers) if isinstance(choice.value, list)]
    for together in known:
        if {*together} == {*values}:
            return list(together)
    raise InputError(
        f"recipe has no loss or check for `{question.key}: [{spelled(values)}]` at once.",
        f"It combines {' or '.join(f'[{spelled(each)}]' for each in known)}." if known else "Give one value.",
    )


def _choice(question: Question, raw: object, answers: Mapping[str, Any]) -> Any:
    key, word = question.key, _as_word(raw)
    parts = re.findall(r"[^][,]+", raw) if isinstance(raw, str) and re.search(r"[\[,]", raw) else raw
    takes_lists = any(isinstance(choice.value, list) for choice in question.choices)
    if takes_lists and isinstance(parts, list) and parts and all(isinstance(each, str) for each in parts):
        return _several(question, parts, answers)
    value = _WORDS.get(word, word) if isinstance(question.choices[0].value, bool) else word
    single = (choice.value for choice in question.open_choices(answers) if not isinstance(choice.value, list))
    possible = list(dict.fromkeys(map(spelled, single)))
    if spelled(value) in possible:
        return value
    if rivals := [choice for choice in question.choices if choice.value == value]:
        keys = list(dict.fromkeys(each for choice in rivals for each in choice.when.keys))
        raise InputError(
            f"`{key}: {word}` does not go with {_blame(keys, answers)}.",
            f"Choose from: {', '.join(possible)}. {question.otherwise}".strip(),
        )
    raise InputError(f"{quote(raw)} is not a choice for `{key}`.", suggest(word, possible))


def absorb(question: Question, value: Any, answers: dict[str, Any]) -> None:
    """Add one answer, or its default, to the answers so far."""
    value = implied_by(answers).get(question.key, value)
    if value is None or value == NOT_SURE:
        value = question.default_for(answers) if question.binding or question.applies.holds(answers) else None
    if value is not None:
        answers[question.key] = value
        if (choice := question.chosen(answers)) and choice.means:
            answers[question.key] = choice.means


def _implied(raw: Mapping[str, Any]) -> dict[str, Any]:
    """A number that only one choice takes implies that choice: `cost_table` means `cost_shape: table`."""
    found: dict[str, Any] = {}
    for key in raw:
        for option in questions()[key].applies.options:
            for parent in option.keys() & {"cost_shape", "labels"} - raw.keys():
                found.setdefault(parent, option[parent][0])
    return found


def with_percent(raw: Mapping[str, Any]) -> dict[str, Any]:
    """Answers that are about to be designed for. A `tolerance` written as 10% says that misses count so."""
    target = str(raw.get("target")).lower()
    target_is_a_share = Condition.of({"target": "fraction"}).holds({"target": target})
    if not str(raw.get("tolerance")).strip().endswith("%") or target_is_a_share:
        return dict(raw)
    if not questions()["errors"].applies.holds({"target": target}):
        why = "A `tolerance` in percent needs amounts that are always above zero."
    elif str(raw.get("errors", "percent")).lower() != "percent":
        why = "The `tolerance` is in percent, but `errors` says that misses count in units."
    else:
        return {**raw, "errors": "percent"}
    raise InputError(why, "Give it in the target's own units.", key=("answers", "tolerance"))


def known_keys(raw: Mapping[str, Any]) -> None:
    for key in raw:
        if key not in questions():
            raise InputError(
                f"{quote(key)} is not a question.", suggest(key, questions()), key=("answers", key)
            )


def _consistent(answers: Mapping[str, Any]) -> None:
    lists = ("cost_table", "class_shares", "miss_costs", "false_alarm_costs")
    sizes = {key: len(answers[key]) for key in lists if key in answers}
    sizes |= {"class_count": answers["class_count"]} if "class_count" in answers else {}
    if len(set(sizes.values())) > 1:
        told = " and ".join(f"`{key}` has {size}" for key, size in sizes.items())
        raise InputError(
            f"The number of classes differs: {told}.", "Make them agree.", key=("answers", next(iter(sizes)))
        )


def resolve(raw: Mapping[str, Any]) -> Problem:
    known_keys(raw)
    implied, given, answers = _implied(raw), dict[str, Any](), dict[str, Any]()
    for key, question in questions().items():
        applies = question.applies.holds(answers)
        try:
            if raw.get(key) is not None:
                given[key] = read(question, raw[key], answers) if applies or question.binding else None
                if not applies and not (
                    question.binding and given[key] in (NOT_SURE, question.default_for(answers))
                ):
                    wanted = " or ".join(
                        spelled(list(values))
                        for option in question.applies.options
                        for values in option.values()
                    )
                    keys = question.applies.keys
                    raise InputError(
                        f"`{key}` does not go with {_blame(keys, answers)}.",
                        f"Remove it. It is for `{keys[0]}`: {wanted}.",
                    )
            elif (
                applies
                and key in implied
                and any(c.value == implied[key] for c in question.open_choices(answers))
            ):
                given[key] = implied[key]
            elif applies and question.required.holds(answers) and key not in implied_by(answers):
                choices = dict.fromkeys(spelled(c.value) for c in question.open_choices(answers) if c.says)
                how = (
                    f"Choose from: {', '.join(choices)}."
                    if choices
                    else f"For example, `{key}: {question.example}`."
                )
                raise InputError(f"The answer `{key}` is missing. {question.ask_as}", how)
        except InputError as error:
            raise error.at("answers", key) from None
        absorb(question, given.get(key), answers)
    _consistent(answers)
    return Problem(given, answers)
