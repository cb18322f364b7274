"""Formulas built from formulas. A template calls its parts like functions: `weight * loss(y=log(y))`."""

import ast
import copy
import re
from collections.abc import Mapping
from functools import lru_cache, partial, reduce
from typing import cast

from recipe.errors import FormulaError
from recipe.formula.syntax import MAX_DEPTH, Script, fresh_name, names_in, parse


class _Substitute(ast.NodeTransformer):
    def __init__(self, values: Mapping[str, ast.expr]) -> None:
        self.values = values

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self.values.get(node.id, node)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        keywords = [ast.keyword(word.arg, self.visit(word.value)) for word in node.keywords]
        return ast.Call(node.func, [self.visit(arg) for arg in node.args], keywords)


def _substitute(tree: ast.expr, values: Mapping[str, ast.expr]) -> ast.expr:
    result: ast.expr = _Substitute(values).visit(copy.deepcopy(tree))
    return result


class _Inliner(ast.NodeTransformer):
    """Collects the lines of the parts that a template calls, renamed where they would clash."""

    def __init__(self, template: Script, parts: Mapping[str, str]) -> None:
        self.parts = parts
        self.lines: dict[str, ast.expr] = {}
        self.named: dict[str, str] = {}  # From a line's text to its name.
        self.counts: list[ast.expr | None] = []
        self.taken = {*template.free_names, *(name for name, _ in template.lines)}
        self.taken.update(name for text in parts.values() for name in parse(text).free_names)

    def define(self, wanted: str, value: ast.expr) -> ast.expr:
        if isinstance(value, ast.Name | ast.Constant):
            return value
        written = ast.unparse(value)
        if written not in self.named:
            name = self.named[written] = fresh_name(wanted, self.taken)
            self.taken.add(name)
            self.lines[name] = value
        return ast.Name(self.named[written])

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.func, ast.Name) or node.func.id not in self.parts or node.args:
            return node
        part = parse(self.parts[node.func.id])
        read = [name for tree in (*dict(part.lines).values(), part.result) for name in names_in(tree)]
        scope = {
            str(word.arg): self.define(f"adjusted_{word.arg}", word.value)
            if read.count(str(word.arg)) > 1
            else word.value
            for word in node.keywords
        }
        count = None
        for name, value in part.lines:
            value = _substitute(value, scope)
            if name == "count":
                count = value
                # Written out at each use, a long count would multiply the formula's length.
                scope[name] = self.define("counted", value) if read.count(name) > 1 else value
            else:
                scope[name] = self.define(name, value)
        self.counts.append(count)
        return _substitute(part.result, scope)


def inline(template: str, parts: Mapping[str, str], *, keep_count: bool = True) -> str:
    """The template with each call of a part written out. A part's `count` line carries over."""
    if not any(f"{name}(" in template for name in parts):
        return template.strip()
    return _inline(template, tuple(parts.items()), keep_count)


@lru_cache(maxsize=1024)
def _inline(template: str, parts: tuple[tuple[str, str], ...], keep_count: bool) -> str:
    script = _renamed(
        parse(template), {}, avoid={name for _, text in parts for name in parse(text).free_names}
    )
    inliner = _Inliner(script, dict(parts))
    for name, value in script.lines:
        written = inliner.lines[name] = inliner.visit(copy.deepcopy(value))
        inliner.named.setdefault(ast.unparse(written), name)
    result = inliner.visit(copy.deepcopy(script.result))
    if keep_count and "count" not in inliner.lines and any(inliner.counts):
        if len({count and ast.dump(count) for count in inliner.counts}) > 1:
            raise FormulaError(
                "These losses are averaged over different things, so they cannot share one mean.",
                "Write the sum as one `formula` with one `count` line.",
            )
        inliner.lines["count"] = next(count for count in inliner.counts if count)
    return _pruned(inliner.lines, result, keep_count)


def _pruned(lines: Mapping[str, ast.expr], result: ast.expr, keep_count: bool) -> str:
    needed = {*names_in(result), *(["count"] if keep_count else [])}
    for name, value in reversed(list(lines.items())):
        if name in needed:
            needed.update(names_in(value))
    return Script(tuple((name, value) for name, value in lines.items() if name in needed), result).text


def standalone(text: str, formula: str) -> str:
    """`text`, preceded by whichever of the formula's named lines it leans on."""
    script, prelude = parse(text), dict(parse(formula).lines)
    if not prelude.keys() & set(script.free_names):
        return text.strip()
    return _pruned(prelude | dict(script.lines), script.result, keep_count=False)


def rename(text: str, names: Mapping[str, str]) -> str:
    """The formula with some of its inputs called something else."""
    script = parse(text)
    if not any(names.get(name, name) != name for name in script.free_names):
        return text
    return _renamed(script, names, avoid=set(names.values())).text


def _renamed(script: Script, inputs: Mapping[str, str], avoid: set[str]) -> Script:
    """The script with new names for its inputs, and for any line that would capture a name in `avoid`."""
    taken = {*avoid, *script.free_names, *dict(script.lines)}
    names = {old: new for old, new in inputs.items() if old in script.free_names}
    for name, _ in script.lines:
        if name in avoid:
            names[name] = fresh_name(name, taken)
            taken.add(names[name])
    values: dict[str, ast.expr] = {old: ast.Name(new) for old, new in names.items()}
    lines = tuple((names.get(name, name), _substitute(value, values)) for name, value in script.lines)
    return Script(lines, _substitute(script.result, values))


class _Relax(ast.NodeTransformer):
    """Softens the conditions that move with the model's output. The others stay exact."""

    def __init__(self, script: Script) -> None:
        self.lines: dict[str, ast.expr] = {}
        self.taken = {"softness", *script.free_names, *dict(script.lines)}
        self.moving = {name for name in script.free_names if re.fullmatch(r"z[1-9]?", name)}
        self.soft: set[ast.expr | str] = set()  # The expressions and lines that are now degrees of truth.

    def add(self, name: str, value: ast.expr) -> None:
        self.lines[name] = value
        if self.moving.intersection(names_in(value)):
            self.moving.add(name)
        if self.is_soft(value):
            self.soft.add(name)

    def name(self, wanted: str, value: ast.expr) -> ast.expr:
        """A line for a part that is used twice, or each level of nesting would double the formula."""
        if isinstance(value, ast.Name | ast.Constant):
            return value
        name = fresh_name(wanted, self.taken)
        self.taken.add(name)
        self.add(name, value)
        return ast.Name(name)

    def is_soft(self, tree: ast.expr) -> bool:
        return (tree.id if isinstance(tree, ast.Name) else tree) in self.soft

    def fill(self, pattern: str, *parts: ast.expr, truth: bool = True) -> ast.expr:
        result = _substitute(parse(pattern).result, dict(zip("abc", parts, strict=False)))
        if truth:
            self.soft.add(result)
        return result

    def compare(self, a: ast.expr, op: ast.cmpop, b: ast.expr) -> ast.expr:
        exact = ast.Compare(a, [op], [b])
        if isinstance(op, ast.Eq | ast.NotEq):
            if not (self.is_soft(a) or self.is_soft(b)):
                return exact
            return self.fill("1 - abs(a - b)" if isinstance(op, ast.Eq) else "abs(a - b)", a, b)
        if not self.moving.intersection(names_in(exact)):
            return exact
        low, high = (b, a) if isinstance(op, ast.Gt | ast.GtE) else (a, b)
        at_zero = isinstance(low, ast.Constant) and low.value == 0
        return self.fill("sigmoid(a / softness)" if at_zero else "sigmoid((a - b) / softness)", high, low)

    def join(self, op: ast.AST, parts: list[ast.expr]) -> ast.expr:
        both = isinstance(op, ast.And | ast.BitAnd)
        if not any(map(self.is_soft, parts)):
            return ast.BoolOp(ast.And() if both else ast.Or(), parts) if parts[1:] else parts[0]
        if len(parts) > MAX_DEPTH // 3:
            raise FormulaError("The formula joins too many conditions to soften.", "Name them in groups.")
        return reduce(partial(self.fill, "a * b" if both else "1 - (1 - a) * (1 - b)"), parts)

    def visit(self, node: ast.AST) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Compare(left=left, ops=ops, comparators=rest):
                sides = [left, *(self.name("middle", middle) for middle in rest[:-1]), rest[-1]]
                return self.join(ast.And(), list(map(self.compare, sides, ops, sides[1:])))
            case ast.BoolOp(op=joint, values=values):
                return self.join(joint, values)
            case ast.BinOp(left=left, op=ast.BitAnd() | ast.BitOr() as op, right=right):
                return self.join(op, [left, right])
            case ast.UnaryOp(op=ast.Not() | ast.Invert(), operand=operand) if self.is_soft(operand):
                return self.fill("1 - a", operand)
            case (
                ast.IfExp(test=test, body=yes, orelse=no)
                | ast.Call(func=ast.Name(id="where"), args=[test, yes, no])
            ) if self.is_soft(test):
                return self.fill("a * b + (1 - a) * c", self.name("chance", test), yes, no, truth=False)
        return node


def relax(text: str) -> str:
    """Margin relaxation: each hard comparison on `z` becomes a ramp, as wide as the parameter `softness`."""
    script = parse(text)
    relaxer = _Relax(script)
    for name, value in (*script.lines, ("", script.result)):
        relaxer.add(name, cast(ast.expr, relaxer.visit(copy.deepcopy(value))))
    *lines, (_, result) = relaxer.lines.items()
    return Script(tuple(lines), result).text
