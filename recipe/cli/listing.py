from itertools import groupby

from recipe.cli.options import Format, Style, Target
from recipe.cli.output import emit_json, say


def command(target: Target = None, style: Format = Style.text) -> None:
    """List the catalogue's losses and modifiers."""
    from recipe.api.browsing import catalogue

    pages = catalogue(target)
    if style == Style.json:
        emit_json(pages)
        return
    width = max(len(page["id"]) for page in pages) + 2
    for family, members in groupby(pages, lambda page: page["family"]):
        say((family.capitalize(), "bold"))
        for page in members:
            origin = (f"  [{page['origin']}]" if page["origin"] else "", "dim")
            say(
                (f"{page['id']:<{width}}", "cyan"),
                page["minimizer"] or page["name"],
                origin,
                indent=2,
                hang=width,
            )
    say("`recipe show NAME` gives a whole page. A modifier goes after a loss, as in poisson+exposure_offset.")
