"""What the user's answers demand of a loss, in the checks' own terms."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from recipe.loss.definition import Value


@dataclass(frozen=True)
class Expectations:
    """With no goal nothing is demanded, and only faults fail."""

    goal: str | None = None
    asked: str = ""  # Completes "you asked for ...".
    levels: tuple[float, ...] = ()  # Of the quantiles or the expectile.
    cost: str | None = None  # The true cost of predicting z.
    cost_params: Mapping[str, Value] = field(default_factory=dict)
    row_costs: bool = False
    cost_table: tuple[tuple[float, ...], ...] = ()  # Rows are the truth, columns the prediction.
    shares: tuple[float, ...] = ()  # Of the classes.
    observed: str | None = None  # How the labels came about. None leaves that to the loss.
    keep_rate: float = 1
    noise_rate: float | None = None
    positive_share: float = 0.3
    extremes_are_errors: bool = False
    percent: bool = False
    exposure: bool = False
    spreads: tuple[str, ...] = ()  # Families that the data may follow. A loss must fit one.
    spread_is_stated: bool = False
    surrogate: bool = False  # It stands in for the true cost, so a small regret is a limit.
