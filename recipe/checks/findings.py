"""What a check reports."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

Status = Literal["pass", "limit", "fail", "waived", "skipped"]


@dataclass(frozen=True)
class Finding:
    check: str
    status: Status
    message: str  # The first line is the headline. Later lines give the counterexample and what to do.
    line: int | None = None  # In the spec that it is about.

    @property
    def headline(self) -> str:
        return self.message.partition("\n")[0]


def all_hold(findings: Iterable[Finding]) -> bool:
    return all(finding.status != "fail" for finding in findings)


def figure(value: float, digits: int = 3) -> str:
    """A measured number as a person would say it: 0.50, 1.65, 212, 12,300, 0.00165, 1e+12."""
    size = abs(value)
    if size == 0 or 0.095 <= size < 100:
        return f"{value + 0.0:.{digits - 1}f}"
    if 100 <= size < 1e7:
        return f"{value:,.0f}"
    return f"{value:.{digits}g}"


def figures(values: Any, digits: int = 3) -> str:
    """One number, or the first few of many."""
    flat = list(values.ravel()) if hasattr(values, "ravel") else list(values)
    shown = ", ".join(figure(float(value), digits) for value in flat[:6])
    return shown if len(flat) == 1 else f"({shown}{', ...' * (len(flat) > 6)})"
