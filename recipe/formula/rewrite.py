"""Formulas built from formulas. A template calls its parts like functions: `exposure * loss(y=y / exposure)`."""

import ast
import copy
from collections.abc import Mapping
from functools import lru_cache

from recipe.errors import FormulaError
from recipe.formula.syntax import Script, names_in, parse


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
        self.counts: list[ast.expr | None] = []
        self.taken = {*template.free_names, *(name for name, _ in template.lines)}
        self.taken.update(name for text in parts.values() for name in parse(text).free_names)

    def define(self, wanted: str, value: ast.expr) -> ast.expr:
        if isinstance(value, ast.Name | ast.Constant):
            return value
        same = next((name for name, old in self.lines.items() if ast.dump(old) == ast.dump(value)), None)
        if same is None:
            same, number = wanted, 1
            while same in self.taken:
                number += 1
                same = f"{wanted}_{number}"
            self.taken.add(same)
            self.lines[same] = value
        return ast.Name(same)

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
                count = scope[name] = value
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
    script = parse(template)
    inliner = _Inliner(script, dict(parts))
    for name, value in script.lines:
        written = inliner.visit(copy.deepcopy(value))
        inliner.lines[name] = written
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
    values: dict[str, ast.expr] = {old: ast.Name(new) for old, new in names.items()}
    lines = tuple((name, _substitute(value, values)) for name, value in script.lines)
    return Script(lines, _substitute(script.result, values)).text


class _Relax(ast.NodeTransformer):
    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        low, high = node.left, node.comparators[0]
        if len(node.ops) > 1 or not isinstance(node.ops[0], ast.Lt | ast.LtE | ast.Gt | ast.GtE):
            return node
        if isinstance(node.ops[0], ast.Gt | ast.GtE):
            low, high = high, low
        margin = parse("high - low").result if ast.unparse(low) != "0" else ast.Name("high")
        ramp = _substitute(parse("sigmoid(margin / softness)").result, {"margin": margin})
        return _substitute(ramp, {"low": low, "high": high})

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        return self.visit_Call(ast.Call(ast.Name("where"), [node.test, node.body, node.orelse], []))

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if not isinstance(node.func, ast.Name) or node.func.id != "where" or len(node.args) != 3:
            return node
        return _substitute(parse("c * a + (1 - c) * b").result, dict(zip("cab", node.args, strict=True)))


def relax(text: str) -> str:
    """Margin relaxation: every hard comparison becomes a ramp whose width is the parameter `softness`."""
    script = parse(text)
    lines = tuple((name, _Relax().visit(copy.deepcopy(value))) for name, value in script.lines)
    return Script(lines, _Relax().visit(copy.deepcopy(script.result))).text
