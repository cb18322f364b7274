"""The targets, the data that may come with them, and the shapes that a loss works on."""

import math
from dataclasses import dataclass
from typing import Literal

from recipe.errors import InputError, quote, suggest
from recipe.formula.kernels import Array

Dims = tuple[int | str, ...]  # Per example. K: classes, items or components; T: steps or points; D: features.
Shape = tuple[int, ...]
Batch = dict[str, Array]  # Outputs, learned parameters and data by name, each with one row per example.
Family = Literal[
    "number", "binary", "classes", "flags", "ranking", "preference", "embedding", "sequence", "shape"
]


@dataclass(frozen=True)
class Target:
    family: Family
    domain: str
    label: Dims = ()
    output: Dims = ()  # Of an output that is a vector or more.
    low: float = -math.inf
    high: float = math.inf
    open_below: bool = False  # `low` itself is not allowed.
    whole: bool = False
    size: int = 4  # K, where nothing else decides it.


TARGETS: dict[str, Target] = {
    "real": Target("number", "any number", output=("K",)),
    "positive": Target("number", "a number above 0", output=("K",), low=0, open_below=True),
    "nonnegative": Target("number", "a number from 0 up", output=("K",), low=0),
    "count": Target("number", "a whole number from 0 up", output=("K",), low=0, whole=True),
    "fraction": Target("number", "a number from 0 to 1", output=("K",), low=0, high=1),
    "angle": Target("number", "an angle in radians", output=("K",)),
    "binary": Target("binary", "0 or 1", output=("K",), low=0, high=1, whole=True, size=2),
    "multiclass": Target("classes", "a class number from 0", output=("K",), low=0, whole=True),
    "multilabel": Target("flags", "0 or 1 for each tag", ("K",), ("K",), 0, 1, whole=True),
    "ordinal": Target("classes", "a grade number from 0", output=("K",), low=0, whole=True, size=5),
    "duration": Target("number", "a time above 0", output=("K",), low=0, open_below=True, size=6),
    "ranking": Target("ranking", "a grade from 0 up for each item", ("K",), ("K",), low=0),
    "preference": Target("preference", "which reply is better, or a score", output=("K",)),
    "embedding": Target("embedding", "which items belong together", output=("D",), low=0),
    "sequence": Target("sequence", "a token number at each step", ("T",), ("T", "K"), low=0, whole=True),
    "mask": Target("flags", "0 or 1 for each pixel", ("K",), ("K",), 0, 1, whole=True, size=12),
    "box": Target("shape", "corners x1, y1, x2, y2", (4,), (4,)),
    "point_set": Target("shape", "points in any order", ("T", "D"), ("T", "D")),
}
STEPS, FEATURES = 6, 4  # T and D in the checks.


@dataclass(frozen=True)
class Column:
    """Data that a formula may read beside `y`."""

    meaning: str
    neutral: float  # The value at which it changes nothing, or an ordinary one.
    low: float  # Typical values lie from `low` to `high`.
    high: float
    per_item: bool = False  # It has the shape of the first output, not one value per row.


COLUMNS: dict[str, Column] = {
    "mask": Column("true where an entry is real, false where it is padding or missing", 1, 1, 1),
    "event": Column(
        "1 if y was seen exactly, 0 if it is only a bound; with several causes, 1, 2, ...", 1, 0, 1
    ),
    "weight": Column("how much the row counts", 1, 0.5, 2),
    "exposure": Column("the time or size over which y built up", 1, 0.25, 2),
    "trials": Column("the number of tries behind y successes", 40, 40, 60),
    "label_variance": Column("the known variance of the label's own error", 0, 0, 2),
    "width": Column("the true value lies from y to y + width", 0.1, 0.5, 2),
    "cap": Column("the most that could have been recorded on this row, such as the stock", 1e30, 50, 100),
    "cutoff": Column("rows below this value were never recorded", 1e-3, 0.01, 0.05),
    "under_cost": Column("this row's cost of predicting too low, or of a miss", 1, 1, 4),
    "over_cost": Column("this row's cost of predicting too high, or of a false alarm", 1, 1, 4),
    "teacher": Column("the teacher model's logits", 0, -3, 3, per_item=True),
    "propensity": Column("the chance that the item's position was looked at", 1, 0.2, 1, per_item=True),
    "reference": Column("the frozen reference model's log-probability", -5, -6, -1, per_item=True),
    "old": Column("the log-probability under the policy that drew the sample", -5, -6, -1, per_item=True),
    "ref_chosen": Column("the reference model's summed log-probability of the chosen reply", -5, -9, -2),
    "ref_rejected": Column("the reference model's summed log-probability of the rejected reply", -5, -9, -2),
    "chosen_length": Column("tokens in the chosen reply", 2, 2, 8),
    "rejected_length": Column("tokens in the rejected reply", 2, 2, 8),
}


@dataclass(frozen=True)
class Signature:
    """The arrays that a loss takes, with the shape of one example of each."""

    target: str
    outputs: dict[str, Shape]
    learned: dict[str, Shape]
    data: dict[str, Shape]  # `y` first, if it is read at all.
    size: int
    coupled: bool = False  # Rows see each other, so batches cannot be joined or split.
    holds: bool = False  # The gradient holds ranks or other values fixed, so it is not the value's own slope.
    landmarks: tuple[float, ...] = ()  # The loss's own constants: scales at which its behavior may change.

    @property
    def structure(self) -> Target:
        return TARGETS[self.target]

    @property
    def family(self) -> Family:
        return self.structure.family

    @property
    def free(self) -> dict[str, Shape]:
        """Everything that training moves."""
        return self.outputs | self.learned

    @property
    def first(self) -> str:
        return next(iter(self.outputs))

    @property
    def one_number(self) -> bool:
        """Training moves a single number per example, and the label is one too."""
        return list(self.free.values()) == [()] and not self.data.get("y") and not self.coupled

    @property
    def form(self) -> str:
        """How the examples are laid out, for the targets that have more than one way."""
        ranks = [len(shape) for shape in self.outputs.values()]
        if self.family == "preference":
            return "pairs" if len(ranks) > 1 else "scored" if ranks[0] else "thumbs"
        if self.family == "embedding" and len(ranks) == 2:
            return "candidates" if ranks[1] == 2 else "pairs" if "y" in self.data else "matches"
        if self.family == "embedding":
            return "classes" if len(ranks) == 1 else "triplets"
        if self.family == "sequence" and self.data.get("y") != self.outputs[self.first][:1]:
            return "unaligned"
        return "plain"


def is_log_probability(output: str) -> bool:
    """An output whose name ends in `logp` is a log-probability, so it is never above 0."""
    return output.endswith("logp")


def target_named(name: str) -> Target:
    if name not in TARGETS:
        raise InputError(f"{quote(name)} is not a target.", suggest(name, TARGETS))
    return TARGETS[name]


def resolve(dims: Dims, size: int) -> Shape:
    sizes = {"K": size, "K-1": size - 1, "T": STEPS, "D": FEATURES}
    return tuple(dim if isinstance(dim, int) else sizes[dim] for dim in dims)
