"""A curve in the terminal, in Braille dots."""

import math
from collections.abc import Sequence

_WIDTH, _HEIGHT = 28, 8
_DOTS = ((1, 8), (2, 16), (4, 32), (64, 128))


def plot(title: str, x: Sequence[float], y: Sequence[float]) -> list[str]:
    """Lines of equal length, so that plots can stand side by side."""
    points = [(a, b) for a, b in zip(x, y, strict=True) if math.isfinite(b)] or [(x[0], 0.0)]
    low, high = min(b for _, b in points), max(b for _, b in points)
    cells = [[0] * _WIDTH for _ in range(_HEIGHT)]
    for a, b in points:
        column = round((a - x[0]) / (x[-1] - x[0]) * (2 * _WIDTH - 1))
        row = round((high - b) / (high - low if high - low > 1e-9 else 1) * (4 * _HEIGHT - 1))
        cells[row // 4][column // 2] |= _DOTS[row % 4][column % 2]
    labels = {0: f"{round(high, 4) + 0:.3g}", _HEIGHT - 1: f"{round(low, 4) + 0:.3g}"}
    rows = [
        f"{labels.get(n, ''):>8}│" + "".join(chr(0x2800 + cell) if cell else " " for cell in row)
        for n, row in enumerate(cells)
    ]
    ends = f"{f'{round(x[0], 3) + 0:.3g}':<{_WIDTH // 2}}{f'{round(x[-1], 3) + 0:.3g}':>{_WIDTH // 2}}"
    return [f"{'':9}{title:<{_WIDTH}}", *rows, f"{'':8}└{'─' * _WIDTH}", f"{'':9}{ends}"]
