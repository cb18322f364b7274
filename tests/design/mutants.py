"""A path's winner, broken or only rewritten, as a user would type it into a spec."""

from dataclasses import dataclass, replace

from recipe.design.answers import resolve
from recipe.design.choosing import Chooser
from recipe.design.insisting import insisted_on
from recipe.design.model import Insisted
from recipe.formula.evaluate import calculate
from recipe.formula.rewrite import inline, rename
from recipe.formula.syntax import parse
from recipe.targets.signature import is_log_probability

# What stands in for a column or parameter when its correction is dropped, and when it is made twice.
CORRECTIONS = {
    "event": ("1", None),
    "cap": ("1e30", "2 * cap"),
    "cutoff": (None, "2 * cutoff"),
    "width": ("0 * width", "2 * width"),
    "exposure": ("1", "exposure**2"),
    "trials": (None, "2 * trials"),
    "label_variance": ("0", "2 * label_variance"),
    "propensity": ("1", "propensity**2"),
    "keep_rate": ("1", "keep_rate**2"),
    "noise_rate": ("1e-9", "min(2 * noise_rate, 0.45)"),
    "prior": (None, "2 * prior"),
    "largest_real": ("1e300", "2 * largest_real"),
    "treatment_chance": ("0.5", "treatment_chance**2"),
    "treated": ("1", None),
    "teacher": (None, "2 * teacher"),
}
# The correction is the whole of these modifiers, so it is dropped by leaving them out.
WHOLE = {"truncated", "group_mean", "group_total", "group_moments", "averaged", "mask"}


@dataclass(frozen=True)
class Mutant:
    kind: str
    answers: dict
    loss: dict
    cap: float | None = None  # Where its labels are clipped.

    def measured(self):
        """Up to its first failure."""
        chooser = Chooser(resolve(self.answers))
        return chooser.screened(insisted_on(Insisted(**self.loss), chooser.answers, chooser.expected))


class Winner:
    def __init__(self, given, measured):
        self.given, self.form, self.loss = given, measured.candidate.form, measured.candidate.loss
        self.z = self.loss.signature.first

    def typed(self, kind, formula="loss()", predict="predict()", answers=None):
        formula = inline(formula, {"loss": self.loss.formula})
        predict = inline(predict, {"predict": self.loss.predict})
        read = {*parse(formula).free_names, *parse(predict).free_names}
        params = {name: value for name, value in self.loss.params.items() if name in read}
        return Mutant(kind, answers or self.given, {"formula": formula, "predict": predict, "params": params})

    def numbered(self, mutant):
        """With its outputs called z1, z2, ..., so that nothing is known of them."""
        plain = [name for name in self.loss.output_dims if not is_log_probability(name)]
        names = {name: f"z{place}" for place, name in enumerate(plain, 1)} if len(plain) > 1 else {}
        renamed = {key: rename(mutant.loss[key], names) for key in ("formula", "predict")}
        return replace(mutant, loss=mutant.loss | renamed)

    def reads(self, name):
        return name in parse(self.loss.formula).free_names

    def rewritten(self):
        """None of these changes what it recovers."""
        yield self.typed("typed")
        for factor in ("1000", "0.001", "3"):
            yield self.numbered(self.typed(f"times {factor}", f"{factor} * loss()"))
        respelled = f"-(2 * 10**-1 - loss({self.z}=({self.z} + {self.z}) / 2))"
        yield self.numbered(self.typed("respelled", respelled))

    def broken(self):
        yield self.typed("prediction scaled", predict="1.1 * predict()")
        # A window forgives a shift that is small beside it.
        step = self.loss.params.get("tolerance", 0.25) if self.given.get("errors") != "percent" else 0.25
        yield self.typed("prediction shifted", predict=f"predict() + {step}")
        yield self.typed("output scaled", predict=f"predict({self.z}=1.25 * {self.z})")
        # A softmax is the same under any shift.
        if not (self.loss.kind.many_classes or self.loss.kind.has_steps):
            yield self.typed("output shifted", predict=f"predict({self.z}={self.z} + {max(step, 0.25)})")
        for cap in self.caps() if self.reads("y") else ():
            yield replace(self.typed("labels clipped", f"loss(y=min(y, {cap}))"), cap=calculate(str(cap), {}))
        yield from self.miscorrected()

    def caps(self):
        target = self.loss.kind
        if self.loss.signature.by_period or target.many_classes or target.has_steps:
            return (
                [self.loss.signature.size - 2] if not self.loss.data_dims["y"] or target.has_steps else [0.9]
            )
        if target.has_extremes or target.is_geometry:
            return [20, "10**3"] if target.is_geometry else [20, "10**5", 1e9]
        if target.in_lists or target.circular:
            return [0.5 if self.given.get("labels") in ("clicks", "views") else 2]
        return [0.9] if target.high == 1 else [0]

    def miscorrected(self):
        for name, changes in CORRECTIONS.items():
            for kind, value in zip(("dropped", "doubled"), changes, strict=True):
                if value and self.reads(name):
                    yield self.typed(f"{name} {kind}", f"loss({name}={value})")
        if self.reads("event"):
            yield self.typed("event doubled", "where(event, 1, 2) * loss()")
        if self.given.get("labels") in ("group_mean", "group_total"):
            yield self.typed("groups doubled", "loss(y=y * sum(mask))")
        names = [modifier.id for modifier in self.form.modifiers]
        for name in WHOLE.intersection(names):
            gone = {name, "averaged"} if name == "group_moments" else {name}
            without = "+".join([self.form.id, *(other for other in names if other not in gone)])
            yield Mutant(f"{name} dropped", self.given, {"use": without})
        if self.given.get("labels") == "positives_only":
            yield Mutant("prior dropped", self.given, {"use": "binary_cross_entropy"})

    def misaimed(self, neighbors):
        """The same loss and prediction, held to another goal or another level."""
        for other in neighbors:
            # No other goal comes with cost columns, and without them both costs are 1.
            equal = "predict(under_cost=1, over_cost=1)" if self.loss.kind.is_number else "predict()"
            yield self.typed("goal swapped", predict=equal, answers=other)
        changes = {"level": 0.1, "coverage": 0.5, "tolerance": 3, "steepness": -1, "ceiling": 0.5}
        changes |= {"worst_share": 3}
        changes |= {"cost_under": 1 / 9, "cost_miss": 0.5, "rare_share": 3}
        for key in changes.keys() & self.given.keys():
            if isinstance(self.given[key], int | float):
                yield self.typed("level changed", answers=self.given | {key: self.given[key] * changes[key]})
        for key in {"cost_table", "class_shares", "miss_costs"} & self.given.keys():
            yield self.typed("level changed", answers=self.given | {key: self.given[key][::-1]})
