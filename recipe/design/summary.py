"""What it takes to use a design, as lines for a reader."""

import re
from typing import Any

from recipe.design.model import Design
from recipe.figures import figure
from recipe.formula.notation import as_math, symbol
from recipe.formula.rewrite import rename
from recipe.formula.syntax import parse
from recipe.targets.columns import COLUMNS

Labeled = list[tuple[str, list[str]]]
_INTERNAL = re.compile(r"e[-+−]30|grid\(|index\(levels\)")
_SYMBOLS = {
    r"\by\b": "y is the label",
    r"σ\(": "σ is the sigmoid",
    r"softplus\(": "softplus(x) is log(1 + eˣ)",
    r"relu\(": "relu(x) is max(x, 0)",
    r"ndtri\(": "ndtri is a bell's quantile",
    r"index\(": "index counts entries from 0",
}
_READABLE = 240  # Characters. A longer formula is for the export to run, and not for a person to follow.


def _rounded(value: Any) -> str:
    if isinstance(value, list):
        return ("; " if isinstance(value[0], list) else ", ").join(map(_rounded, value))
    return f"{value:.4g}" if abs(value) < 1e4 else figure(value)


def _math(design: Design, formula: str, result: str) -> list[str]:
    """Nothing, if it is long or holds numbers that only guard the arithmetic."""
    text = as_math(rename(formula, {f"z{n}": name for n, name in enumerate(design.outputs, 1)}), result)
    is_readable = len(text) <= _READABLE and not _INTERNAL.search(text)
    return text.split("\n") if is_readable else []


def _parameters(design: Design) -> list[str]:
    lines = []
    for name, value in design.params.items():
        written = name if symbol(name) == name else f"{name} ({symbol(name)})"
        lines.append(f"{written} = {_rounded(value)}. {design.tuning.get(name, '')}".strip())
    return lines


def _usage(design: Design) -> Labeled:
    read = dict.fromkeys(name for text in (design.formula, design.predict) for name in parse(text).free_names)
    predict = _math(design, design.predict, "prediction") or ["Call `predict` in the exported code."]
    return [
        ("Parameters", _parameters(design)),
        ("Penalty", [as_math(design.penalty, "penalty")] if design.penalty else []),
        ("Data", [f"{name}: {COLUMNS[name].meaning}" for name in read if name in COLUMNS]),
        ("Output", [design.output] * bool(design.output)),
        ("Predict", [*predict * (predict != ["prediction = z"]), *[design.decision] * bool(design.decision)]),
    ]


def in_use(design: Design) -> Labeled:
    *given, output, predict = _usage(design)
    loss = _math(design, design.formula, "L")
    shown = " ".join([*loss, *predict[1]])
    symbols = [meaning for written, meaning in _SYMBOLS.items() if re.search(written, shown)]
    return [output, predict, ("Loss", loss), ("Where", ["; ".join(symbols)] * bool(symbols)), *given]


def summary(design: Design) -> Labeled:
    """For a page that shows the formula apart."""
    about = [("Origin", [design.origin]), ("Recovers", [design.minimizer])]
    return [*about, *_usage(design), ("Built in", design.built_in)]
