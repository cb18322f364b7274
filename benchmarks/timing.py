"""Time rivals side by side: they take turns, so that a busy moment falls on both."""

import statistics
import time
from collections.abc import Callable


def side_by_side(
    *runs: Callable[[], object], turns: int = 5, repeats: int = 1, warm: bool = True
) -> list[float]:
    """The median seconds of each."""
    seconds: list[list[float]] = [[] for _ in runs]
    for turn in range(turns + warm):
        for run, taken in zip(runs, seconds, strict=True):
            started = time.perf_counter()
            for _ in range(repeats):
                run()
            if turn or not warm:
                taken.append((time.perf_counter() - started) / repeats)
    return list(map(statistics.median, seconds))


def line(what: str, ours: float, theirs: float, target: float) -> None:
    verdict = "ok" if ours / theirs <= target else "MISSED"
    print(
        f"{what:<58} {ours * 1e3:>10.3f} ms {theirs * 1e3:>10.3f} ms {ours / theirs:>6.2f}x  target "
        f"{target:g}x {verdict}",
        flush=True,
    )
