from pathlib import Path
from typing import Annotated

import typer

from recipe.cli.options import Format, Style


def command(
    paths: Annotated[list[Path], typer.Argument(help="Specs, or folders of them.")],
    style: Format = Style.text,
) -> None:
    """Write each spec's design where it is missing or stale, then run its checklist."""
    from recipe.api.checking import run
    from recipe.cli.results import print_results

    results = run(paths)
    print_results(results, style, verbose=len(results.specs) == 1)
    raise typer.Exit(results.exit_code)
