"""The check `extreme_logits`: is the arithmetic sound far from zero, in float32 and float64?"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from recipe.checks.findings import Finding, figure
from recipe.checks.gradients import describe
from recipe.checks.subject import Subject, along, flatten, take
from recipe.formula.kernels import Array
from recipe.targets.paths import path_for
from recipe.targets.samples import sample
from recipe.targets.structures import Batch, Signature, is_log_probability

_SIZES = np.array([0.5, 5, 12, 20, 40, 80, 100, 300, 1e3, 1e4])
_HUGE = 1e25  # A value that passes this is on its way to a true overflow.
Sweep = tuple[Batch, Callable[[Array], Batch]]
_ADVICE = (
    "Write it with `softplus`, `log_softmax`, `logsumexp` or `log1p`, and take no log of a rounded "
    "probability."
)


def _rounded(batch: Batch) -> Batch:
    return {name: a if a.dtype == bool else a.astype(np.float32).astype(float) for name, a in batch.items()}


def _along(name: str, direction: Array, sizes: Array) -> Batch:
    return {name: np.multiply.outer(sizes, direction)}


def sweeps(signature: Signature) -> Iterator[Sweep]:
    """Ordinary examples, each with a way to push its outputs out to a given size."""
    base = _rounded(sample(signature, 4, seed=4))
    for name, sign in product(signature.outputs, (1, -1)):
        direction = np.full(base[name].shape, float(sign))
        if signature.outputs[name] or signature.coupled:
            direction = sign * base[name] / np.abs(base[name]).max()
        if not (is_log_probability(name) and (direction > 0).any()):
            yield (
                base,
                partial(_along, name, direction),
            )
    if signature.family in ("classes", "flags", "ranking", "sequence") and signature.outputs[signature.first]:
        path = path_for(signature)
        yield path.examples, path.outputs
        yield path.examples, lambda sizes: path.outputs(-sizes)


def _largest(subject: Subject, sweep: Sweep, sizes: Array, dtype: Any) -> Array:
    values, slopes = along(subject, sweep[0], _rounded(sweep[1](sizes)), dtype)
    return np.asarray(np.maximum(np.abs(values), np.abs(slopes).max(axis=-1)))


def _edge(subject: Subject, sweep: Sweep, step: int, row: int, dtype: Any) -> tuple[float, float, float]:
    """The last size at which a row is finite, the first at which it is not, and how large it got."""
    low, high, reached = _SIZES[step - 1] if step else 0.0, _SIZES[step], 0.0
    for _ in range(2):
        sizes = np.linspace(low, high, 17)
        found = _largest(subject, sweep, sizes, dtype)[:, row]
        first = int((~np.isfinite(found)).argmax())
        if not first:
            return low, low, reached
        low, high, reached = sizes[first - 1], sizes[first], found[first - 1]
    return low, high, reached


def _place(subject: Subject, sweep: Sweep, size: float, row: int) -> str:
    return describe(subject, sweep[0] | take(sweep[1](np.array([size])), 0), row)


def _failure(headline: str, example: str) -> Finding:
    return Finding("extreme_logits", "fail", f"{headline}\n{example}\n{_ADVICE}")


def check_extreme_logits(subject: Subject) -> Finding:
    safe = np.inf
    for sweep in sweeps(subject.signature):
        outputs = _rounded(sweep[1](_SIZES))
        results = {dtype: along(subject, sweep[0], outputs, dtype) for dtype in (np.float32, np.float64)}
        sound = np.ones(results[np.float64][0].shape, bool)
        for dtype, (values, slopes) in results.items():
            finite = np.isfinite(values) & np.isfinite(slopes).all(axis=-1)
            sound &= np.logical_and.accumulate(finite)
            for row in np.flatnonzero(~finite.all(axis=0)):
                step = int(finite[:, row].argmin())
                if step and abs(values[step - 1, row]) > _HUGE:
                    safe = min(safe, _SIZES[step - 1])
                    continue
                last, _, reached = _edge(subject, sweep, step, int(row), dtype)
                if reached < _HUGE:
                    what = (
                        f"the value is {values[step, row]}"
                        if not np.isfinite(values[step, row])
                        else "the gradient is not finite"
                    )
                    where = _place(subject, sweep, _SIZES[step], int(row))
                    return _failure(
                        f"it gives inf or NaN in {dtype.__name__} where nothing truly overflows",
                        f"At {where} {what}.",
                    )
                safe = min(safe, last)
        (low, low_slopes), (high, high_slopes) = results.values()
        with np.errstate(all="ignore"):
            reach = np.array(
                [
                    np.abs(flatten(subject.signature, sweep[0] | take(outputs, i))).max()
                    for i in range(len(_SIZES))
                ]
            )[:, None]
            steepest = np.abs(high_slopes).max(axis=-1)
            sound &= np.maximum(np.abs(high), steepest) < np.finfo(np.float32).max / 10
            off = np.abs(low - high) > 1e-2 * np.abs(high) + 2e-6 * (1 + reach) * (1 + steepest) + 1e-4
            gap = np.abs(low_slopes - high_slopes).max(axis=-1)
            bent = gap > 2e-2 * steepest + 1e-3 + 1e-6 * reach
        if ((off | bent) & sound).any():
            step, row = np.argwhere((off | bent) & sound)[0]
            entry = np.abs(low_slopes - high_slopes)[step, row].argmax()
            what, a, b = (
                ("value", low[step, row], high[step, row])
                if off[step, row]
                else ("gradient", low_slopes[step, row, entry], high_slopes[step, row, entry])
            )
            where = _place(subject, sweep, _SIZES[step], int(row))
            return _failure(
                "it loses its accuracy in float32",
                f"At {where} the {what} is {figure(a)} in float32 and {figure(b)} in float64.",
            )
    if safe < np.inf:
        return Finding(
            "extreme_logits",
            "limit",
            "its true value overflows at extreme outputs\n"
            f"In float32 it is safe while the raw outputs stay within ±{safe:.0f}.",
        )
    return Finding(
        "extreme_logits", "pass", "it is finite and accurate out to ±10,000, in float32 and float64"
    )
