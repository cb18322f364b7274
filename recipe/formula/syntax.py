"""Formula text to syntax trees. A formula is data: only what is listed here can appear in it."""

import ast
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

from recipe.errors import FormulaError, quote

MAX_CHARACTERS = 5000
MAX_DEPTH = 60

OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "add",
    ast.Sub: "subtract",
    ast.Mult: "multiply",
    ast.Div: "divide",
    ast.Pow: "power",
    ast.USub: "negative",
    ast.UAdd: "positive",
    ast.Lt: "less",
    ast.LtE: "less_equal",
    ast.Gt: "greater",
    ast.GtE: "greater_equal",
    ast.Eq: "equal",
    ast.NotEq: "not_equal",
    ast.And: "logical_and",
    ast.BitAnd: "logical_and",
    ast.Or: "logical_or",
    ast.BitOr: "logical_or",
    ast.Not: "logical_not",
    ast.Invert: "logical_not",
}
_STRUCTURE = (ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.Name, ast.Load, ast.keyword)
_HINTS: dict[type[ast.AST], str] = {
    ast.Attribute: "Call functions by their bare names, as in `exp(z)`.",
    ast.Subscript: "Take an element with `pick(z, 0)`.",
    ast.BitXor: "Write a power as `**`.",
}


@dataclass(frozen=True)
class Script:
    """`name = ...` lines, then the result."""

    lines: tuple[tuple[str, ast.expr], ...]
    result: ast.expr

    @property
    def text(self) -> str:
        named = [f"{name} = {ast.unparse(value)}" for name, value in self.lines]
        return "\n".join([*named, ast.unparse(self.result)])

    @cached_property
    def free_names(self) -> list[str]:
        """The names it reads but does not define, in order of first use."""
        free: dict[str, None] = {}
        defined: set[str] = set()
        for name, value in (*self.lines, ("", self.result)):
            free.update(dict.fromkeys(used for used in names_in(value) if used not in defined))
            defined.add(name)
        return list(free)


def names_in(tree: ast.AST) -> Iterator[str]:
    """Every variable under `tree`. The name of a called function is not one."""
    if isinstance(tree, ast.Name):
        yield tree.id
    for child in [*tree.args, *tree.keywords] if isinstance(tree, ast.Call) else ast.iter_child_nodes(tree):
        yield from names_in(child)


@lru_cache(maxsize=2048)
def parse(text: str) -> Script:
    """Read a formula, or say what in it is not allowed."""
    if len(text) > MAX_CHARACTERS:
        raise FormulaError(f"The formula has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}.")
    try:
        with warnings.catch_warnings(action="ignore"):
            body = ast.parse("\n".join(line.strip() for line in text.splitlines())).body
    except (RecursionError, MemoryError):
        raise _too_deep() from None
    except (SyntaxError, ValueError) as error:
        cause = error.msg if isinstance(error, SyntaxError) else str(error)
        raise FormulaError(
            f"The formula {quote(text)} cannot be read: {cause}.", "Write it as in `(y - z)**2 / 2`."
        ) from None
    if not body or not isinstance(body[-1], ast.Expr):
        raise FormulaError("The formula has no result.", "End it with an expression, as in `abs(y - z)`.")
    lines: dict[str, ast.expr] = {}
    for statement in body[:-1]:
        match statement:
            case ast.Assign(targets=[ast.Name(id=name)], value=value):
                if name in lines:
                    raise FormulaError(f"The formula defines `{name}` twice.", "Give each line its own name.")
                lines[name] = value
            case _:
                raise FormulaError("Every line of a formula but the last must be `name = ...`.")
    for tree in (*lines.values(), body[-1].value):
        _allow(tree, 0)
    return Script(tuple(lines.items()), body[-1].value)


def _too_deep() -> FormulaError:
    return FormulaError(
        f"The formula is nested more than {MAX_DEPTH} deep.", "Name its parts on `name = ...` lines."
    )


def _allow(tree: ast.AST, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise _too_deep()
    for child in ast.iter_child_nodes(tree):
        _allow(child, depth + 1)
    match tree:
        case ast.Constant(value=int() | float() as number) if abs(number) < 1e308:
            return
        case ast.Call(func=ast.Name()):
            return
    if not isinstance(tree, _STRUCTURE) and type(tree) not in OPERATORS:
        shown = quote(ast.unparse(tree)) if isinstance(tree, ast.expr) else f"`{type(tree).__name__}`"
        hint = _HINTS.get(type(tree), "It may hold numbers, names, arithmetic, comparisons and functions.")
        raise FormulaError(f"A formula cannot contain {shown}.", hint)
