"""The targets that are one number."""

from abc import abstractmethod
from dataclasses import replace

import numpy as np

from recipe.figures import figure, figures
from recipe.formula.kernels import Array
from recipe.targets import spreads
from recipe.targets.base import Path, Target
from recipe.targets.populations import Mix, Population, points
from recipe.targets.samples import complete
from recipe.targets.signature import Shape, Signature

_WIDE_SCALES = (1e-3, 1e3, 1e6, 1e9, 1e12)
_NARROW_SCALES = (1e-2, 0.1, 1e3, 1e6)  # A search in several dimensions costs more, so it is made at fewer.
_GUARD = 1e-4  # A smaller constant keeps arithmetic finite, and is no scale that data is meant to have.
_FLOOR = "on very small values a floor in it distorts the fit, so rescale such a target"


class Number(Target):
    is_number = True
    usual_loss = "squared_error"
    typical = (3.0, 2.0)  # Two ordinary labels.
    rising = (1.0, 2.0, 3.0, 7.0)  # Four labels, from whose best outputs a link can be told.

    @abstractmethod
    def unrestricted(self) -> list[Population]:
        """Distributions on which the usual statistics all differ. The first is the plainest example."""

    def family(self, spread: str) -> list[Population]:
        if spread == spreads.NO_SHAPE:
            return self.unrestricted()
        if spread == "varying" and self.low == 0:
            return spreads.as_family(spreads.bell(100, 16), spreads.bell(20, 2))
        return spreads.family(spread)

    def edges(self, spread: str) -> list[Population]:
        return spreads.edges(spread)

    def smooth(self, scale: float) -> list[Population]:
        """Distributions about this wide with no heavy atom, for a cost. The first has a single peak."""
        return [spreads.lognormal(0, 0.6).scaled(scale), spreads.humps().scaled(0.2 * scale)]

    def beside(self, kind: Population) -> Population:
        """A clearly different kind of row, in the same family."""
        return kind.over(0.25)

    def pictured(self) -> Population:
        """A skewed distribution that plots well."""
        return spreads.lognormal()

    def scales(self, signature: Signature) -> list[float]:
        """Far apart, and on both sides of the loss's own constants."""
        if signature.one_number:
            marks = [mark for mark in signature.landmarks if mark >= _GUARD and not 0.3 < mark < 3]
            return sorted({*_WIDE_SCALES, *(mark if mark <= 1e5 else 10 * mark for mark in marks)})
        beyond = [10 * cut for cut in signature.cuts if cut > max(_NARROW_SCALES)]
        return [*_NARROW_SCALES, *beyond]

    def rescaled(self, base: Population, scale: float, signature: Signature) -> list[Population]:
        """The population at another scale, if the target has room for that."""
        floored = base.assumed and scale < 0.1 and not signature.one_number
        return [replace(base.scaled(scale), limit=_FLOOR if floored else base.limit)]

    def at_every_scale(self, bases: list[Population], signature: Signature) -> list[Population]:
        """A few are enough to stretch, so long as they lie on both sides of zero where values can."""
        stretched = bases[-2:] if bases[0].assumed or self.low < 0 else bases[1:]
        scaled = [(base, scale) for scale in self.scales(signature) for base in stretched]
        # Where all values lie beyond a cut, a spread collapses and tells nothing.
        if not signature.one_number:
            scaled += [
                (base, cut / abs(base.mean)) for cut in signature.cuts if cut > 3 for base in stretched
            ]
        return bases + [each for base, scale in scaled for each in self.rescaled(base, scale, signature)]

    def populations(self, signature: Signature, spread: str) -> list[Population]:
        usual = self.at_every_scale(self.family(spread) if spread else self.unrestricted(), signature)
        return usual if signature.one_number or signature.by_period else usual + self.edges(spread)

    def setting(self, truth: Mix) -> str:
        name = truth.kinds[0].name
        if len(truth.kinds) > 1:
            return f"On kinds of {name} with means {figures([kind.mean for kind in truth.kinds])}"
        return f"On {name} with mean {figure(truth.kinds[0].mean)}"

    def path(self, signature: Signature) -> Path:
        """For a loss that only compares rows, as a risk score does: the smallest label has the highest."""
        y = np.array(self.rising)
        return Path(
            complete(signature, len(y), {"y": y}),
            lambda margins: {signature.first: np.multiply.outer(margins, y.mean() - y)},
        )


class Real(Number):
    name = "real"
    domain = "any number"
    typical = (3.0, -2.0)

    def labels(self, signature: Signature, rng: np.random.Generator, shape: Shape) -> Array:
        return rng.normal(0, 2, shape)

    def unrestricted(self) -> list[Population]:
        uneven = spreads.uneven()
        return [
            points("values of -1 or, rarely, 200", [-1, 200], [0.99, 0.01]),
            uneven.shifted(-4),
            points(uneven.name, 9 - uneven.atoms[::-1], uneven.weights[::-1]),
        ]

    def beside(self, kind: Population) -> Population:
        return kind.over(0.25).shifted(-3 * kind.spread) if kind.assumed else super().beside(kind)

    def smooth(self, scale: float) -> list[Population]:
        """On both sides of zero too."""
        skewed, humps = super().smooth(scale)
        return [
            skewed.shifted(-0.7 * scale),
            humps,
            skewed.with_atoms(scale - skewed.atoms[::-1], widths=skewed.widths[::-1]),
        ]


class Positive(Number):
    name = "positive"
    domain = "a number above 0"
    low, open_below = 0, True

    def labels(self, signature: Signature, rng: np.random.Generator, shape: Shape) -> Array:
        return 0.1 + rng.lognormal(0, 0.8, shape)

    def unrestricted(self) -> list[Population]:
        return [spreads.lognormal(), spreads.uneven()]


class Duration(Positive):
    name = "duration"
    domain = "a time above 0"
    size = 6
    is_lifetime = True

    def labels(self, signature: Signature, rng: np.random.Generator, shape: Shape) -> Array:
        return rng.integers(1, signature.size + 1, shape)

    def populations(self, signature: Signature, spread: str) -> list[Population]:
        if not signature.by_period:
            return super().populations(signature, spread)
        periods = np.arange(signature.outputs[signature.first][0])
        shapes = [1 + (periods * 3 + 2) % 5 * 0.9, 0.5**periods + 0.01, (0.5**periods + 0.01)[::-1]]
        return [points("lifetimes", periods + 1, shape) for shape in shapes]


class Nonnegative(Number):
    name = "nonnegative"
    domain = "a number from 0 up"
    low = 0

    def labels(self, signature: Signature, rng: np.random.Generator, shape: Shape) -> Array:
        return rng.lognormal(0, 0.8, shape) * (rng.random(shape) < 0.7)

    def unrestricted(self) -> list[Population]:
        return [spreads.with_zeros(spreads.lognormal(), 0.6), spreads.with_zeros(spreads.uneven(), 0.2)]

    def family(self, spread: str) -> list[Population]:
        if spread == "extra_zeros":
            often, seldom = spreads.lognormal(), spreads.lognormal(2, 0.5)
            return spreads.as_family(spreads.with_zeros(often, 0.6), spreads.with_zeros(seldom, 0.2))
        if spread == "varying":
            return spreads.as_family(spreads.summed_bell(100, 10), spreads.summed_bell(20, 1))
        return super().family(spread)

    def rescaled(self, base: Population, scale: float, signature: Signature) -> list[Population]:
        """A sum of events still grows by having more of them."""
        [found], grown = super().rescaled(base, scale, signature), base.grown
        return [replace(found, grown=grown and (lambda exposure: grown(exposure).scaled(scale)))]

    def edges(self, spread: str) -> list[Population]:
        if spread == "extra_zeros":  # Beside the zeros, a very narrow rest hardly shows its width.
            members = [*spreads.edges("skewed"), spreads.lognormal(0, 0.3)]
            return spreads.as_family(*(spreads.with_zeros(each, 0.5) for each in members))
        return super().edges(spread)

    def smooth(self, scale: float) -> list[Population]:
        """But for the zeros, which are part of the target."""
        usual = super().smooth(scale)
        return [*usual, spreads.with_zeros(usual[0].scaled(2), 0.3)]

    def pictured(self) -> Population:
        return self.unrestricted()[0]


class Count(Number):
    name = "count"
    domain = "a whole number from 0 up"
    low, whole = 0, True

    def labels(self, signature: Signature, rng: np.random.Generator, shape: Shape) -> Array:
        return rng.poisson(2, shape) + ("cutoff" in signature.data)

    def unrestricted(self) -> list[Population]:
        return [spreads.counts(0.5), spreads.with_zeros(spreads.uneven(), 0.2).named("skewed counts")]

    def populations(self, signature: Signature, spread: str) -> list[Population]:
        rare = [] if spread else [spreads.counts(1e-3)]
        return super().populations(signature, spread) + rare

    def rescaled(self, base: Population, scale: float, signature: Signature) -> list[Population]:
        if scale < 2:
            return []
        if not (base.assumed and base.grown):
            return [base.scaled(round(scale))]
        # A family keeps its shape by growing. A learned spread has a floor, which very large counts show.
        if scale > max(1e3 if signature.one_number else 999, min(10 * max(signature.cuts, default=0), 1e11)):
            return []
        return [replace(base.over(scale), scale=scale)]

    def scales(self, signature: Signature) -> list[float]:
        """In the billions only for a loss's own constants, since libraries' tail functions crawl there."""
        usual = set(super().scales(signature)) - {scale for scale in _WIDE_SCALES if scale > 1e6}
        return sorted({*usual, *(cut for cut in signature.cuts if cut < 1e11)})

    def smooth(self, scale: float) -> list[Population]:
        return [replace(spreads.counts(mean * scale, size), scale=scale) for mean, size in ((2, 2), (4, 8))]

    def pictured(self) -> Population:
        return spreads.counts(2.5, 1.2)


class Fraction(Number):
    name = "fraction"
    domain = "a number from 0 to 1"
    low, high = 0, 1
    typical = (0.3, 0.8)
    rising = (0.2, 0.4, 0.6, 0.9)

    def labels(self, signature: Signature, rng: np.random.Generator, shape: Shape) -> Array:
        return rng.uniform(0.05, 0.95, shape)

    def unrestricted(self) -> list[Population]:
        return [
            points("shares", [0, 0.1, 0.3, 1], [0.35, 0.3, 0.22, 0.13]),
            points("shares", spreads.uneven().atoms / 35, spreads.uneven().weights),
            spreads.beta(5, 1.5),
        ]

    def rescaled(self, base: Population, scale: float, signature: Signature) -> list[Population]:
        """Close to 0, and as close to 1."""
        if scale >= 1 or base.assumed:
            return []
        small = base.scaled(scale)
        return [small, small.with_atoms(1 - small.atoms[::-1], small.weights[::-1])]

    def smooth(self, scale: float) -> list[Population]:
        shapes = (spreads.beta(2, 6), spreads.beta(12, 4))
        low, high = (shape.scaled(min(5 * scale, 1)) for shape in shapes)
        return (
            [low, high, low.with_atoms(1 - low.atoms[::-1] / 3, low.weights[::-1], low.widths[::-1])]
            if scale <= 1
            else []
        )

    def beside(self, kind: Population) -> Population:
        if not kind.assumed:
            return super().beside(kind)
        return replace(kind, atoms=1 - kind.atoms[::-1], weights=kind.weights[::-1], widths=kind.widths[::-1])

    def pictured(self) -> Population:
        return spreads.beta(2, 6)


class Angle(Number):
    name = "angle"
    domain = "an angle in radians"
    circular = True
    typical = (1.0, -2.0)

    def labels(self, signature: Signature, rng: np.random.Generator, shape: Shape) -> Array:
        return rng.uniform(-np.pi, np.pi, shape)

    def unrestricted(self) -> list[Population]:
        lopsided = points("directions", [-3, 2, 2.9], [0.3, 0.25, 0.45])
        return [spreads.circular(3, 2), lopsided, spreads.circular(-1, 1), spreads.circular(-2.5, 3)]

    def scales(self, signature: Signature) -> list[float]:
        return []

    def setting(self, truth: Mix) -> str:
        return "On directions that straddle the point where the circle closes"
