"""A fitted distribution as formulas: its quantiles, and its outcomes with their chances."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from recipe.formula.rewrite import inline
from recipe.goals.centers import Mean
from recipe.goals.quantiles import Quantile

if TYPE_CHECKING:
    from recipe.catalogue.forms import Form

# A continuous one is sliced at even steps of a bell's score. Beyond this score, float32 has no levels.
_FARTHEST = 5
_FIRST_TRIES = 41  # The outcomes from which a search for the best action starts.
# Counts are listed in 256 runs, of one count each unless their range is longer. The runs are then equally
# long, but for short ones at both ends, where a chance can change fastest. Any that are not needed are empty.
# Each chance follows from the one before by their ratio, as a difference of two lgammas is lost in float32.
_RUNS = """
first = max(floor(fewest()), 0)
span = last() + 1 - first
longest = where(span > 256, 2 * ceil(span / 330 - 0.5) + 1, 1)
upward = cumsum(min(longest, 1 + 2 * floor(1.25**grid(256) / 8)))
downward = min(longest, 1 + 2 * floor(1.25**(255 - grid(256)) / 8)) * (grid(256) > 207)
ends = max(min(where(grid(256) > 207, span, upward), span - sum(downward) + cumsum(downward)), 0)
run = diff(ends)
values = first + floor(ends - run / 2)
gap = where(grid(256) > 0, diff(values), 0)
chances = softmax(log(max(run, 1e-30)) + cumsum(gap * log_step(y=max(values - (gap + 1) / 2, 0))))
filled = clip((level - cumsum(chances)) / max(chances, 1e-30) + 1, 0, 1)
quantile = first + clip(ceil(sum(run * filled)), 1, span) - 1
beyond = sum(where(ends > 0.9 * span, pulls, 0))
"""


def of_counts(stated: Mapping[str, str], as_shares: bool) -> dict[str, str]:
    """From a range that holds nearly all counts, and `log_step`, the log of P(y + 1) / P(y).

    Successes also state their `tries` and their `average`, and may be wanted `as_shares` of those tries.
    """
    listed = ("values", "chances", "run", "quantile")
    if "tries" not in stated:
        within = {**stated, "last": inline("max(ceil(most()), max(floor(fewest()), 0) + 255)", stated)}
        return {name: inline(_RUNS + name, within) for name in (*listed, "beyond")}
    within = {**stated, "last": inline("min(ceil(most()), tries())", stated)}
    found = {name: inline(_RUNS + name, within) for name in listed}
    found["average"] = stated["average"]
    if not as_shares:
        return found
    shares = {
        name: inline(f"{name}() / tries()", within | found) for name in ("values", "quantile", "average")
    }
    return found | shares | {"step": inline("1 / tries()", stated)}


def _sliced(template: str, count: int, parts: Mapping[str, str]) -> str:
    return inline(f"score = {_FARTHEST} * (grid({count}) / {count // 2} - 1)\n{template}", parts)


def parts_of(form: "Form", slices: int) -> dict[str, str]:
    """What decisions may call, for a loss that fits a whole distribution. Otherwise nothing."""
    base = form.unmodified or form
    if not (base.density and form.predicts.get(Quantile.name)):
        return {}
    parts = {"quantile": form.predicts[Quantile.name]}
    parts |= {"average": form.predicts[Mean.name]} if form.predicts.get(Mean.name) else {}
    is_as_stated = form.predicts == base.predicts
    if "chances" in base.distribution:  # Its outcomes are listed.
        listed = {"beyond": "0", "step": "1", "candidates": base.distribution["values"]} | base.distribution
        return parts | listed if is_as_stated else {}
    if is_as_stated:
        tails = {name: text for name, text in base.parts.items() if name in ("log_cdf", "log_sf")}
        parts |= base.distribution | tails | {"density": base.density}
    values, chances = "quantile(level=ndtr(score))", "softmax(-score**2 / 2)"
    if "zero_share" in parts:  # The zeros take the place of the first slice, which weighs next to nothing.
        values = f"where(score > -{_FARTHEST}, above_zero(level=ndtr(score)), 0)"
        chances = f"where(score > -{_FARTHEST}, (1 - zero_share()) * {chances}, zero_share())"
    beyond = f"sum(where(abs(score) > {_FARTHEST - 0.5}, where(values() == 0, 0, pulls), 0))"
    parts |= {"values": _sliced(values, slices, parts), "chances": _sliced(chances, slices, parts)}
    return parts | {
        "candidates": _sliced(values, _FIRST_TRIES, parts),
        "beyond": _sliced(beyond, slices, parts),
    }
