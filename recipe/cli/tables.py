"""The options that say which column of a table plays which part, for `validate` and `report`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from recipe.cli.options import pairs
from recipe.cli.output import console, visible

if TYPE_CHECKING:
    from recipe.validate.comparing import Progress


def _option(flag: str, metavar: str, meaning: str) -> Any:
    return typer.Option(flag, metavar=metavar, help=meaning)


Features = Annotated[str | None, _option("--features", "A,B", "The features. Default: every other column.")]
Drop = Annotated[str | None, _option("--drop", "A,B", "Columns that are not features.")]
Weight = Annotated[str | None, _option("--weight", "COLUMN", "How much each row counts.")]
Exposure = Annotated[str | None, _option("--exposure", "COLUMN", "The time or size behind each label.")]
Event = Annotated[
    str | None, _option("--event", "COLUMN", "1 where the label is exact, 0 where it is a bound.")
]
Other = Annotated[
    list[str] | None, _option("--column", "ROLE=COLUMN", "Other data that the loss reads: cap, trials, ...")
]
Group = Annotated[
    str | None, _option("--group", "COLUMN", "Keep each group in one fold. For a ranking, the list.")
]
Time = Annotated[str | None, _option("--time", "COLUMN", "Cross-validate in this column's order.")]
Order = Annotated[
    str | None, _option("--order", "LOW,HIGH", "Labels that are words, from lowest to highest.")
]
Predictions = Annotated[
    str | None, _option("--predictions", "A,B", "Columns that your own models predicted.")
]


def selection(given: dict[str, Any]) -> dict[str, Any]:
    """The keyword arguments of `validate`, from a command's own."""
    lists = {
        key: [name.strip() for name in (given[key] or "").split(",") if name.strip()]
        for key in ("features", "drop", "order", "predictions")
    }
    roles = {key: given[key] for key in ("weight", "exposure", "event") if given[key]}
    return lists | {
        "columns": pairs("--column", given["column"]) | roles,
        "group": given["group"],
        "time": given["time"],
    }


@contextmanager
def progress_bar() -> Iterator["Progress"]:
    from rich.progress import BarColumn, Progress, TextColumn

    screen = console(error=True)
    with Progress(
        BarColumn(20),
        TextColumn("{task.description}", markup=False),
        console=screen,
        transient=True,
        disable=not screen.is_terminal,
    ) as bar:
        task = bar.add_task("")
        yield lambda doing, done, total: bar.update(
            task, description=visible(doing), completed=done, total=total
        )
