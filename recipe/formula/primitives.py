"""One row per primitive: how it treats axes, its numpy kernel, and its derivative as a formula.

In a rule, `a`, `b` and `c` are the arguments, `out` is the result and `g` the gradient that reaches it.
A rule that names `g` gives what is passed back; one that does not is a slope. None means no gradient.
"""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any, Literal

import numpy as np

from recipe.formula import kernels as k

Kind = Literal["each", "compare", "logic", "reduce", "along", "special"]


@dataclass(frozen=True)
class Primitive:
    kind: Kind
    kernel: Callable[..., Any]
    rules: tuple[str | None, ...]
    gates: bool = False  # Its slope is exactly 0 on a branch, which must then hide an inf or NaN.
    public: bool = True


def _scipy(name: str) -> Callable[..., Any]:
    """scipy.special takes longer to import than most checks take to run, so it waits for its first use."""
    return lambda *args: getattr(import_module("scipy.special"), name)(*args)


def _each(kernel: Callable[..., Any], *slopes: str | None, gates: bool = False) -> Primitive:
    return Primitive("each", kernel, slopes, gates)


def _inner(kind: Kind, kernel: Callable[..., Any], *rules: str | None) -> Primitive:
    return Primitive(kind, kernel, rules, public=False)


def _power(a: k.Array, b: k.Array) -> Any:
    return a * a if b.ndim == 0 and b == 2 else a**b


UNKNOWN = "unknown"  # In place of a rule that only a second or third derivative would need.
_TO_LARGER = "where(a > b, g, where(a == b, g / 2, 0))"
_TO_SMALLER = "where(a < b, g, where(a == b, g / 2, 0))"
_COMPARISONS = ("less", "less_equal", "greater", "greater_equal", "equal", "not_equal")

PRIMITIVES: dict[str, Primitive] = {
    "add": _inner("each", np.add, "1", "1"),
    "subtract": _inner("each", np.subtract, "1", "-1"),
    "multiply": _inner("each", np.multiply, "b", "a"),
    "divide": _inner("each", np.divide, "1 / b", "-out / b"),
    "power": _inner("each", _power, "times(b, a**(b - 1))", "times(out, log(a))"),
    "negative": _inner("each", np.negative, "-1"),
    **{name: _inner("compare", getattr(np, name), None, None) for name in _COMPARISONS},
    "logical_and": _inner("logic", np.logical_and, None, None),
    "logical_or": _inner("logic", np.logical_or, None, None),
    "logical_not": _inner("logic", np.logical_not, None),
    # True and false as 1 and 0. Its second argument is the constant 1, which carries the precision.
    "number": _inner("each", np.multiply, None, None),
    "where": _each(np.where, None, "where(a, g, 0)", "where(a, 0, g)", gates=True),
    "times": _each(k.times, "times(g, b)", "times(a, g)", gates=True),
    "maximum": _each(np.maximum, _TO_LARGER, _TO_SMALLER, gates=True),
    "minimum": _each(np.minimum, _TO_SMALLER, _TO_LARGER, gates=True),
    "abs": _each(np.abs, "sign(a)"),
    "sign": _each(np.sign, None),
    "floor": _each(np.floor, None),
    "stop_gradient": _each(np.positive, None),
    "exp": _each(np.exp, "out"),
    "expm1": _each(np.expm1, "exp(a)"),
    "log": _each(np.log, "1 / a"),
    "log1p": _each(np.log1p, "1 / (1 + a)"),
    "sqrt": _each(np.sqrt, "1 / (2 * out)"),
    "sin": _each(np.sin, "cos(a)"),
    "cos": _each(np.cos, "-sin(a)"),
    "atan2": _each(np.arctan2, "b / (a**2 + b**2)", "-a / (a**2 + b**2)"),
    "sinh": _each(np.sinh, "cosh(a)"),
    "cosh": _each(np.cosh, "sinh(a)"),
    "tanh": _each(np.tanh, "4 * sigmoid(2 * a) * sigmoid(-2 * a)"),
    "sigmoid": _each(k.sigmoid, "out * sigmoid(-a)"),
    "softplus": _each(k.softplus, "sigmoid(a)"),
    "log_sigmoid": _each(k.log_sigmoid, "sigmoid(-a)"),
    "logaddexp": _each(np.logaddexp, "sigmoid(a - b)", "sigmoid(b - a)", gates=True),
    "log1mexp": _each(k.log1mexp, "1 / expm1(a)"),
    "lgamma": _each(_scipy("gammaln"), "digamma(a)"),
    "digamma": _inner("each", _scipy("digamma"), "trigamma(a)"),
    "trigamma": _inner("each", k.trigamma, UNKNOWN),
    "log_ndtr": _each(_scipy("log_ndtr"), "inverse_mills(a)"),
    "inverse_mills": _inner("each", k.inverse_mills, "-out * (a + out)"),
    "ndtri": _each(_scipy("ndtri"), "sqrt(2 * pi) * exp(out**2 / 2)"),
    "log_i0": _each(k.log_i0, "bessel_ratio(a)"),
    "bessel_ratio": _inner("each", k.bessel_ratio, "1 - out / a - out**2"),
    "log_poisson_tail": _each(
        k.log_poisson_tail,
        UNKNOWN,
        "where(a > 0, exp(ceil(a) * b - exp(b) - lgamma(max(ceil(a), 1)) - out), 0)",
    ),
    "sum": Primitive("reduce", lambda x: x.sum(axis=-1), ("spread(g, a)",)),
    "mean": Primitive("reduce", lambda x: x.mean(axis=-1), ("spread(g, a) / length(a)",)),
    "norm": Primitive("reduce", k.norm, ("times(a, g / out)",)),
    "logsumexp": Primitive("reduce", k.logsumexp, ("times(g, softmax(a))",), gates=True),
    "amax": _inner("reduce", lambda x: x.max(axis=-1), "where(a == out, g / sum(a == out), 0)"),
    "argmax": Primitive("reduce", k.argmax, (None,)),
    "softmax": Primitive("along", k.softmax, ("times(out, g - sum(times(out, g)))",)),
    "log_softmax": Primitive("along", k.log_softmax, ("g - times(sum(like(g, a)), exp(out))",)),
    "cumsum": Primitive("along", lambda x: x.cumsum(axis=-1), ("cumsum_back(like(g, a))",)),
    "cumsum_back": _inner("along", k.cumsum_back, "cumsum(like(g, a))"),
    "diff": Primitive("along", k.diff, ("diff_back(like(g, a))",)),
    "diff_back": _inner("along", k.diff_back, "diff(like(g, a))"),
    "append": Primitive("along", k.append, ("drop_last(like(g, out))", None)),
    "drop_last": _inner("along", k.drop_last, "append(like(g, out), 0)"),
    "rank": Primitive("along", k.rank, (None,)),
    "sort": Primitive("along", np.sort, ("gather(like(g, a), length(a) - rank(a))",)),
    "gather": _inner("along", k.gather, "gather(like(g, a), argsort(b))", None),
    "argsort": _inner("along", np.argsort, None),
    "logsumexp_upto": Primitive(
        "along", k.logsumexp_upto, ("logsumexp_upto_back(like(g, out), a, b, out)", None)
    ),
    "logsumexp_upto_back": _inner("along", k.logsumexp_upto_back, UNKNOWN, UNKNOWN, None, UNKNOWN),
    "pick": Primitive("special", k.pick, ("where(index(a) == b, g, 0)", None), gates=True),
    "index": Primitive("special", k.index, (None,)),
    "grid": Primitive("special", lambda count: np.arange(count, dtype=count.dtype)[None], (None,)),
    "length": Primitive("special", k.length, (None,)),
    "swap": Primitive("special", lambda x: x.swapaxes(-1, -2), ("swap(like(g, out))",)),
    "ctc": Primitive("special", k.ctc, ("times(g, ctc_back(a, b, c))", None, None)),
    "ctc_back": _inner("special", k.ctc_back, UNKNOWN, None, None),
    "batch_sum": Primitive("special", lambda x: x.sum(axis=0, keepdims=True), ("g",)),
    "batch_others": Primitive("special", lambda x: x[None], ("batch_own(like(g, out))",)),
    "batch_own": _inner("special", lambda x: x[0], "batch_others(like(g, out))"),
    "batch_index": Primitive("special", lambda x: np.arange(len(x), dtype=x.dtype), (None,)),
    "batch_dots": Primitive(
        "special",
        lambda a, b: a @ b.T,
        ("batch_dots(like(g, out), batch_swap(b))", "batch_dots(batch_swap(like(g, out)), batch_swap(a))"),
    ),
    "batch_swap": _inner("special", np.transpose, "batch_swap(like(g, out))"),
    # These three line axes up. `expand` and `total` take the axis from their node.
    "like": _inner("special", lambda x, model: np.broadcast_to(x, model.shape), "g", None),
    "expand": _inner("special", lambda x, axis: x[(slice(None),) * axis + (None,)], "total"),
    "total": _inner("special", lambda x, axis: x.sum(axis=axis), "expand"),
}

# Functions that are formulas themselves, by name and number of arguments.
MACROS: dict[tuple[str, int], str] = {
    ("max", 1): "amax(a)",
    ("min", 1): "-amax(-a)",
    ("max", 2): "maximum(a, b)",
    ("min", 2): "minimum(a, b)",
    ("argmin", 1): "argmax(-a)",
    ("clip", 3): "minimum(maximum(a, b), c)",
    ("relu", 1): "maximum(a, 0)",
    ("ceil", 1): "-floor(-a)",
    ("log2", 1): "log(a) / log(2)",
    ("log10", 1): "log(a) / log(10)",
    ("logit", 1): "log(a) - log1p(-a)",
    ("ndtr", 1): "exp(log_ndtr(a))",
    ("xlogy", 2): "times(a, log(b))",
    # lgamma(a + b) - lgamma(a). For a large `a` that is all rounding, so Stirling's series is taken.
    ("log_rising", 2): (
        "where(a < 30, lgamma(minimum(a, 30) + b) - lgamma(minimum(a, 30)),"
        " (a - 0.5) * log1p(b / a) + b * (log(a + b) - 1) - b / (12 * a * (a + b)))"
    ),
    ("unit", 1): "a / sqrt(sum(a**2) + 1e-12)",
    ("batch_mean", 1): "batch_sum(a) / batch_sum(like(1, a))",
    ("batch_logsumexp_upto", 2): "batch_own(logsumexp_upto(batch_others(a), batch_others(b)))",
}

# Functions that only place a new axis, written out in `graph`.
AXIS_FUNCTIONS = ("others", "distances")
CONSTANTS = {"pi": float(np.pi), "inf": float("inf")}

FUNCTIONS = sorted(
    {name for name, row in PRIMITIVES.items() if row.public}
    | {name for name, _ in MACROS}
    | {*AXIS_FUNCTIONS}
)
# What a gradient check must hold fixed, because no gradient passes through it by design.
HELD_FIXED = ("stop_gradient", "rank")
