"""The catalogue's pages, by name."""

from functools import cache

from recipe.catalogue import files
from recipe.catalogue.models import Modifier, Objective, Rule
from recipe.errors import InputError, quote, suggest


@cache
def objectives() -> dict[str, Objective]:
    """The book's objectives in the book's order, then the rest by family."""
    paths = sorted((files.ROOT / "objectives").glob("*/*.yaml"))
    pages = [Objective(id=path.stem, family=path.parent.name, **files.read(path)) for path in paths]
    return {page.id: page for page in sorted(pages, key=lambda page: page.chapter or 100)}


@cache
def modifiers() -> dict[str, Modifier]:
    paths = sorted((files.ROOT / "modifiers").glob("*.yaml"))
    return {path.stem: Modifier(id=path.stem, **files.read(path)) for path in paths}


@cache
def rules() -> list[Rule]:
    return [Rule(**raw) for raw in files.read(files.ROOT / "rules.yaml")]


@cache
def _by_any_name() -> dict[str, Objective | Modifier]:
    pages: list[Objective | Modifier] = [*objectives().values(), *modifiers().values()]
    return {name: page for page in pages for name in (page.id, *page.aliases)}


def _normal(name: str) -> str:
    return name.strip().lower().replace("-", "_").replace(" ", "_")


def names_pages(text: str) -> bool:
    """`text` is a name, even a mistyped one, and not a formula."""
    first = text.split("+")[0]
    return _normal(first) in _by_any_name() or (first.strip().isidentifier() and len(first.strip()) > 2)


def page(name: str) -> Objective | Modifier:
    if _normal(name) not in _by_any_name():
        close = suggest(_normal(name), _by_any_name())
        hint = close if close.startswith("Did") else "`recipe list` shows what there is."
        raise InputError(f"The catalogue has nothing called {quote(name)}.", hint)
    return _by_any_name()[_normal(name)]


def split(name: str) -> tuple[Objective, list[Modifier]]:
    """The pages behind a name such as `poisson+exposure_offset`."""
    first, *rest = map(page, name.split("+"))
    if not isinstance(first, Objective):
        raise InputError(
            f"`{first.id}` is a modifier, which needs a loss to modify.", f"Write it as `LOSS+{first.id}`."
        )
    changes = [change for change in rest if isinstance(change, Modifier)]
    if len(changes) < len(rest):
        raise InputError(f"{quote(name)} names two losses.", "To add losses up, use `terms` in a spec.")
    return first, sorted(changes, key=lambda change: change.order)
