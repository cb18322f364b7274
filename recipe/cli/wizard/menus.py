"""One question with choices: its menu, the rarer choices behind it, and help for someone who is not sure."""

from contextlib import suppress
from typing import Any

from recipe.catalogue.gaps import Gap, gap_in
from recipe.catalogue.questions import Choice, Question, implied_by, questions
from recipe.cli.output import say
from recipe.cli.wizard import prompts
from recipe.design.answers import NOT_SURE, absorb, spelled

_MORE, _NONE, _HELP, _INSTEAD = (object() for _ in range(4))


def _gap_after(question: Question, value: Any, answers: dict[str, Any]) -> Gap | None:
    after = dict(answers)
    absorb(question, value, after)
    return gap_in({**after, **implied_by(after)})


def _option(question: Question, choice: Choice, answers: dict[str, Any]) -> prompts.Option:
    gap = _gap_after(question, choice.value, answers)
    note = f"✗ {gap.mark}" if gap else choice.example
    term = "" if isinstance(choice.value, bool) else f"({spelled(choice.value)})"
    return choice.value, choice.says, f"{note} {term}".strip()


def _with_help(offered: list[Choice]) -> Any:
    """Plain questions, until one is answered yes. If none is, the choice that suits most."""
    for choice in offered:
        if choice.suits_if and prompts.select(choice.suits_if, [(False, "No", ""), (True, "Yes", "")]):
            break
    else:
        choice = next((each for each in offered if each.is_fallback), offered[0])
    say(f"Then: {choice.says} ({spelled(choice.value)}).", indent=2)
    return choice.value


def choose(question: Question, answers: dict[str, Any], previous: Any) -> tuple[str, Any]:
    """The answer, and the key of the question that it is to."""
    offered = [choice for choice in question.open_choices(answers) if choice.says]
    usual, rare = (
        [_option(question, c, answers) for c in offered if c.is_rare == side] for side in (False, True)
    )
    options = list(usual)
    other = questions()[question.instead["key"]] if question.instead else None
    if question.instead and other and (metrics := other.open_choices(answers)):
        examples = ", ".join(dict.fromkeys(choice.says for choice in (metrics[0], metrics[-1])))
        options.insert(-1, (_INSTEAD, question.instead["says"], examples))
    if rare:
        options.append((_MORE, "Something else", question.more))
    if any(choice.suits_if for choice in offered):
        options.append((_HELP, "Not sure", "a few yes-or-no questions will tell"))
    elif question.default_for(answers) is not None and not question.at_review:
        leads_nowhere = _gap_after(question, NOT_SURE, answers)  # Then the first choice says so itself.
        options += (
            []
            if leads_nowhere
            else [(NOT_SURE, "Not sure", "takes the first, and notes it as an assumption")]
        )
    start = _MORE if previous in [value for value, _, _ in rare] else previous
    while True:
        picked = prompts.select(question.ask_as, options, start)
        with suppress(prompts.BackError):  # From a second menu, back is to this one.
            if picked is _HELP:
                return question.key, _with_help(offered)
            if picked is _INSTEAD and other:
                return choose(other, answers, None)
            if picked is _MORE:
                picked = prompts.select("Which?", [*rare, (_NONE, "None of these", "")], previous)
            if picked is not _NONE:
                return question.key, picked
            say((question.otherwise, "yellow"), indent=2)
