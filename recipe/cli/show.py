from typing import Annotated

import typer

from recipe.cli.options import Format, Set, Style, Target, pairs
from recipe.cli.output import emit_json, say, section
from recipe.cli.plot import plot


def command(
    loss: Annotated[str, typer.Argument(help="A name from `recipe list`.")],
    target: Target = None,
    params: Set = None,
    style: Format = Style.text,
) -> None:
    """Show one loss: its formula, meaning, assumptions and shape."""
    from recipe.api.browsing import show

    page = show(loss, target, pairs("--set", params))
    if style == Style.json:
        emit_json(page)
        return
    say((page["name"], "bold"), f" ({page['id']})")
    say(page.get("math") or page["formula"], indent=4)
    ours = " The book gives it no tag: this one is recipe's." * bool(page.get("origin_is_ours"))
    section("Recovers", page["minimizer"])
    section("Origin", f"{page['origin'] or 'that of the loss it modifies'}. {page['derivation']}{ours}")
    section("Targets", ", ".join(page["targets"]))
    section("Output", page.get("output", ""))
    section("Data", [f"{name}: {meaning}" for name, meaning in page.get("data", {}).items()])
    section(
        "Parameters", [f"{name} = {each['value']}. {each['about']}" for name, each in page["params"].items()]
    )
    section("Assumes", page["assumptions"])
    section("Breaks", page["breaks"])
    section("Built in", page.get("built_in", []))
    section("Source", page["source"])
    if curve := page.get("curve"):
        print()
        for left, right in zip(
            plot("loss", curve["x"], curve["loss"]), plot("slope", curve["x"], curve["slope"]), strict=True
        ):
            print((left + right).rstrip())
        say(f"across: {curve['axis']}", indent=9)
