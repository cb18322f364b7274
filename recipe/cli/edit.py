from pathlib import Path
from typing import Annotated

import typer

from recipe.cli.options import Format, Style, pairs
from recipe.cli.wizard import starting


def command(
    spec: Annotated[Path, typer.Argument(help="The spec to change.")],
    answer: starting.Answer = None,
    no_input: starting.NoInput = False,
    use: starting.Use = None,
    formula: starting.Formula = None,
    style: Format = Style.text,
) -> None:
    """Change a spec's answers, without being asked the rest again."""
    from recipe.api.designing import new
    from recipe.api.resolving import opened
    from recipe.catalogue.questions import questions
    from recipe.cli.wizard.asking import Interview
    from recipe.cli.wizard.session import Session
    from recipe.design.answers import known_keys

    file, changes = opened(spec), pairs("--answer", answer)
    known_keys(changes)
    interview = Interview(file.problem.given | changes)
    interview.unasked = set(questions())
    session = Session(interview, spec, base=file)
    session.loss = starting.insisted(use, formula) or session.loss
    # This drops the old answers that the changes have made meaningless. A change itself must hold.
    interview.next_open()
    interview.given |= changes
    if no_input:
        starting.save_unasked(new(interview.given, session.loss, base=file), spec, True, style)
    starting.need_terminal(style)
    interview.next_open(strict=True)
    session.starts_with_a_change = not (changes or use or formula)
    starting.converse(session)
