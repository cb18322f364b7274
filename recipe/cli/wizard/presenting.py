"""The result: the loss and how to use it, the nine steps, its rivals, and the details."""

from collections.abc import Iterable

from recipe.catalogue.questions import step_titles
from recipe.cli.output import print_findings, say, section
from recipe.design.answers import Problem, spelled
from recipe.design.building import Outcome
from recipe.design.choosing import Measured
from recipe.design.summary import in_use


def _title(text: str) -> None:
    say((f"\n{text}", "bold cyan"))


def _rival(other: Measured, reason: str, shown: set[str]) -> None:
    """An example that was `shown` for an earlier rival is not shown again."""
    say(
        (other.name, "cyan" if other.fits else "yellow"),
        reason.removeprefix(other.name) if reason.startswith(other.name) else f": {reason}",
        indent=2,
    )
    examples = other.flaw.example.splitlines() if other.flaw and not other.objection else []
    for example in examples:
        if example not in shown:
            say((example, "dim"), indent=4)
    shown.update(examples)


def _rivals(outcome: Outcome) -> None:
    shown: set[str] = set()
    if now := outcome.current:
        _title("What you use now")
        verdict = f"{now.flaw.headline}." if now.flaw else "It passes too, so there is no need to switch."
        _rival(now, verdict, shown)
    others = [
        (other, listed.reason)
        for other, listed in zip(outcome.others, outcome.design.alternatives, strict=False)
        if not (now and other.name == now.name)
    ]
    if others:
        _title("Why not another loss?")
    for other, reason in others:
        if not other.fits:
            _rival(other, reason, shown)
    if fitting := [other.name for other, _ in others if other.fits]:
        say("These also pass, used in its place: ", (", ".join(fitting), "cyan"), ".", indent=2)


def present(outcome: Outcome, next_commands: Iterable[str]) -> None:
    design = outcome.design
    failed = [found for found in outcome.chosen.findings if found.status == "fail"]
    _title(f"{design.name} fails its checks" if failed else f"Use {design.name}")
    print_findings(failed)
    section("Why", outcome.why, 2)
    for label, lines in in_use(design):
        section(label, lines, 2)
    section("Next", list(next_commands), 2)
    _title("The nine steps")
    for number, (title, line) in enumerate(zip(step_titles(), outcome.briefly, strict=True), 1):
        say(f"{number}. ", (f"{title} ", "dim"), line, indent=2, hang=3)
    _rivals(outcome)


def review(outcome: Outcome, problem: Problem) -> None:
    _title("Review")
    section("Answers", ", ".join(f"{key}: {spelled(value)}" for key, value in problem.given.items()), 2)
    section("Assumes", outcome.design.assumptions, 2)
    section("Loss", f"{outcome.design.name}. The top of this result says how to read its output.", 2)


def details(outcome: Outcome) -> None:
    _title("Checklist")
    print_findings(found for found in outcome.chosen.findings if found.status not in ("skipped", "fail"))
    limits = {found.headline.lower() for found in outcome.chosen.findings}
    _title("Details")
    section("Origin", outcome.design.origin, 2)
    section("Breaks", [text for text in outcome.design.breaks if text.lower()[:-1] not in limits], 2)
    section("Built in", outcome.design.built_in, 2)
