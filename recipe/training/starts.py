"""Where a search in several dimensions starts. A formula states no links, so the usual ones are tried."""

from collections.abc import Iterator

import numpy as np

from recipe.formula.kernels import Array
from recipe.targets.populations import even_quantiles
from recipe.targets.rows import Rows

Start = tuple[Array | float, float]  # A value for an output, and how far it may be expected to move.
# No start is the right answer to any goal, or a loss that pulls nowhere would seem to recover it.
_OFF = 0.3
NEAR_THE_LABELS = (1, 2)  # Among the `locations`: as a value, and as its log.


def _center_and_spread(rows: Rows, size: int) -> tuple[Array, float]:
    y = rows.data["y"]
    spread = float(np.sqrt(np.cov(y, aweights=rows.weights, ddof=0))) if len(y) > 1 else 0
    return even_quantiles(y, rows.weights, size), spread or float(np.abs(y).max()) / 10 or 1


def locations(rows: Rows, size: int) -> Iterator[Start]:
    """For an output that may be a logit, a value or the log of one."""
    near, spread = _center_and_spread(rows, size)
    yield 0, 1
    yield near + _OFF * spread, spread
    yield np.log(np.abs(near) + _OFF * min(spread, np.abs(near).max() or spread)), 1


def any_role(rows: Rows, size: int) -> Iterator[Start]:
    """For an output that may also be a spread, in any of its usual forms."""
    near, spread = _center_and_spread(rows, size)
    yield 1, 1
    yield from locations(rows, size)
    yield -0.7, 1
    yield -2, 1
    yield near - (1 + _OFF) * spread, spread
    for power in (1, 2, -1, -2):
        yield power * np.log(spread), 1
        yield spread**power, spread**power
