"""A graph as lines of Python, under the formula's own names."""

import keyword
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence

from recipe.export.spellings import Dialect
from recipe.formula.evaluate import Tape, shared_inputs
from recipe.formula.graph import Node, ordered
from recipe.formula.syntax import fresh_name
from recipe.loss.definition import ROWS, Loss

Printed = tuple[str, int]  # Text, and how tightly it binds.
_ATOM, _POWER, _SIGN = 9, 8, 7
_INFIX = {
    "add": ("+", 5),
    "subtract": ("-", 5),
    "multiply": ("*", 6),
    "divide": ("/", 6),
    "power": ("**", _POWER),
}
_INFIX |= {"logical_and": ("&", 3), "logical_or": ("|", 2), "equal": ("==", 1), "not_equal": ("!=", 1)}
_INFIX |= {"less": ("<", 1), "less_equal": ("<=", 1), "greater": (">", 1), "greater_equal": (">=", 1)}
_ON_NUMBERS = {name: f"math.{name}({{a}})" for name in ("log", "log1p", "exp", "sqrt", "lgamma", "floor")}
_ON_NUMBERS |= {
    "maximum": "max({a}, {b})",
    "minimum": "min({a}, {b})",
    "abs": "abs({a})",
    "number": "float({a})",
}
_ON_NUMBERS |= {"where": "({b} if {a} else {c})", "logical_not": "(not {a})", "times": "({a} * {b})"}
_NEEDS_ARRAYS = {"maximum", "minimum", "logaddexp", "atan2", "times", "like", "log_poisson_tail"}
_RESERVED = {
    "torch",
    "jax",
    "jnp",
    "np",
    "ops",
    "math",
    "special",
    "keras",
    "F",
    "len",
    "max",
    "min",
    "abs",
    "float",
    "reduction",
    "sample_weight",
}
_LONGEST = 72


def constant_name(param: str) -> str:
    name = unicodedata.normalize("NFKC", param)
    return name.upper() if name.islower() and name.upper() not in ("F", "BUILT_IN") else f"PARAM_{name}"


def literal(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    number = float(str(value))
    return (
        repr(number)
        if math.isfinite(number)
        else f"{'-' * (number < 0)}math.{'nan' if math.isnan(number) else 'inf'}"
    )


def _within(part: Printed, binding: int) -> str:
    return part[0] if part[1] >= binding else f"({part[0]})"


class Printer:
    def __init__(self, dialect: Dialect, loss: Loss, names: Mapping[str, Node]) -> None:
        self.dialect, self.loss, self.ref = dialect, loss, loss.signature.first
        self.names = {node: name for name, node in names.items() if node.args and not node.scalar}
        self.taken = {*_RESERVED, *keyword.kwlist, *loss.inputs, *map(constant_name, loss.params)}
        self.lines: list[str] = []

    def _array(self, node: Node, part: Printed) -> Printed:
        return (
            (self.dialect.constant.format(ref=self.ref, value=part[0]), _ATOM)
            if node.scalar and not node.boolean
            else part
        )

    def _leaf(self, node: Node) -> Printed:
        if node.op == "constant":
            number = float(node.detail)
            text = str(int(number)) if number.is_integer() and abs(number) < 1e6 else literal(number)
            return text, _SIGN if text.startswith("-") else _ATOM
        if node is ROWS:
            return f"{self.ref}[:{', 0' * len(self.loss.signature.outputs[self.ref])}]".removesuffix(
                "[:]"
            ), _ATOM
        if node.detail not in self.loss.params:
            return str(node.detail), _ATOM
        name = constant_name(str(node.detail))
        return name if node.scalar else self.dialect.constant.format(ref=self.ref, value=f"[{name}]"), _ATOM

    def _write(self, node: Node, parts: list[Printed]) -> Printed:
        op, spelled = node.op, self.dialect.calls
        if not node.args:
            return self._leaf(node)
        if op in _INFIX:
            sign, binding = _INFIX[op]
            left = _within(parts[0], binding + (op == "power" or binding == 1))
            return f"{left}{sign if op == 'power' else f' {sign} '}{_within(parts[1], binding + 1)}", binding
        if op == "negative" or (op == "logical_not" and not node.scalar):
            return f"{'-' if op == 'negative' else '~'}{_within(parts[0], _SIGN + 1)}", _SIGN
        if op == "expand":
            before = "..." if node.detail == node.rank else ", ".join([":"] * int(node.detail))
            return f"{_within(parts[0], _ATOM)}[{before}{', ' * bool(before)}None]", _ATOM
        if node.scalar and op != "length":
            if op not in _ON_NUMBERS:
                return f"({literal(Tape([node])(shared_inputs(self.loss.params)[1])[0])})", _ATOM
            spelled = _ON_NUMBERS
        elif op == "where" and node.args[0].scalar:
            return (
                f"({self._array(node.args[1], parts[1])[0]} if {parts[0][0]} else "
                f"{self._array(node.args[2], parts[2])[0]})",
                _ATOM,
            )
        elif op in _NEEDS_ARRAYS:
            parts = list(map(self._array, node.args, parts))
        elif op == "where" and node.args[1].scalar and node.args[2].scalar:
            parts[1] = self._array(node.args[1], parts[1])
        template = spelled.get(op) or (
            f"_{op}({{args}})"
            if f"_{op}" in self.dialect.helpers
            else f"{self.dialect.module}.{op}({{args}})"
        )
        words = {
            key: part[0] if re.search(rf"(\(|, ){{{key}}}[,)]", template) else _within(part, _ATOM)
            for key, part in zip("abcd", parts, strict=False)
        }
        text = template.format(
            args=", ".join(part[0] for part in parts), ref=self.ref, axis=node.detail, **words
        )
        return text, _SIGN if text.startswith("-") else _ATOM

    def print(self, roots: Sequence[Node]) -> list[str]:
        """The expression for each root. Whatever is named, used twice or long gets a line of its own."""
        nodes = ordered(roots)
        uses = Counter([*(arg for node in nodes for arg in node.args), *roots])
        printed: dict[Node, Printed] = {}
        for node in nodes:
            part = self._write(node, [printed[arg] for arg in node.args])
            cheap = not node.args or node.scalar or (node.op == "expand" and len(part[0]) < 30)
            long = len(part[0]) > _LONGEST and node not in roots
            if node in self.names or (not cheap and (uses[node] > 1 or long)):
                name = fresh_name(self._suggest(node), self.taken)
                self.taken.add(name)
                self.lines.append(f"{name} = {part[0]}")
                part = name, _ATOM
            printed[node] = part
        return [printed[root][0] for root in roots]

    def _suggest(self, node: Node) -> str:
        if node in self.names:
            return unicodedata.normalize("NFKC", self.names[node]).lstrip("_") or "part"
        inputs = [str(arg.detail) for arg in node.args if arg.op == "input" and not arg.scalar]
        if node.op == "where" and len(inputs) and inputs[-1] != "mask" and "mask" in self.loss.inputs:
            return f"real_{inputs[-1]}"
        if node.boolean:
            return "condition"
        return (
            f"{node.op}_{inputs[0]}"
            if len(node.args) == 1 and inputs
            else {"subtract": "gap", "only_where": "guarded"}.get(node.op, "term")
        )
