"""The data that may come with a label."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Column:
    """Data that a formula may read beside `y`."""

    meaning: str
    neutral: float  # The value at which it changes nothing, or an ordinary one.
    low: float  # Typical values lie from `low` to `high`.
    high: float
    per_item: bool = False  # It has the shape of the first output, not one value per row.
    given: bool = (
        False  # It is settled before the outcome, so each value of it has a distribution of its own.
    )
    decides: bool = False  # A prediction may depend on it, since it says what is wanted of the row.


COLUMNS: dict[str, Column] = {
    "mask": Column("true where an entry is real, false where it is padding or missing", 1, 1, 1),
    "event": Column(
        "1 if y is exact (it ended), 0 if only a bound (still running); with several causes, 1, 2, ...",
        1,
        0,
        1,
    ),
    "weight": Column("how much the row counts", 1, 0.5, 2),
    "exposure": Column("the time or size over which y built up", 1, 0.25, 2, given=True),
    "trials": Column("the number of tries behind y", 40, 40, 60, given=True, decides=True),
    "label_variance": Column("the known variance of the label's own error", 0, 0, 2, given=True),
    "width": Column("the true value lies from y to y + width", 0.1, 0.5, 2),
    "cap": Column(
        "the most that could have been recorded on this row, such as the stock", 1e30, 50, 100, given=True
    ),
    "cutoff": Column(
        "rows below this were never recorded; for a lifetime, its age when watching began, or 0",
        1e-3,
        0.01,
        0.05,
    ),
    "under_cost": Column("this row's cost of predicting too low, or of a miss", 1, 1, 4, decides=True),
    "over_cost": Column("this row's cost of predicting too high, or of a false alarm", 1, 1, 4, decides=True),
    "treated": Column("1 if the row got the treatment, and 0 if not", 1, 0, 1),
    "treatment_chance": Column(
        "its chance of being treated: 0.3 if you treated a random 30%, or else a classifier's estimate",
        0.5,
        0.2,
        0.8,
    ),
    "baseline": Column("y as predicted from the features alone, without `treated`", 0, 0.2, 0.8),
    "teacher": Column("the teacher model's logits", 0, -3, 3, per_item=True),
    "propensity": Column("the chance that the item's position was looked at", 1, 0.2, 1, per_item=True),
    "reference": Column("the frozen reference model's log-probability", -5, -6, -1, per_item=True),
    "old": Column("the log-probability under the policy that drew the sample", -5, -6, -1, per_item=True),
    "ref_chosen": Column("the reference model's summed log-probability of the chosen reply", -5, -9, -2),
    "ref_rejected": Column("the reference model's summed log-probability of the rejected reply", -5, -9, -2),
    "chosen_length": Column("tokens in the chosen reply", 2, 2, 8),
    "rejected_length": Column("tokens in the rejected reply", 2, 2, 8),
}


def has_row_costs(names: Iterable[str]) -> bool:
    return not {"under_cost", "over_cost"}.isdisjoint(names)
