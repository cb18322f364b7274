"""Known distributions of a number, as atoms with weights."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from recipe.formula.kernels import Array, sigmoid, softplus


@dataclass(frozen=True)
class Population:
    name: str
    atoms: Array  # In rising order.
    weights: Array
    widths: Array  # The stretch of values that an atom stands for: 1 for a point mass.

    @cached_property
    def mean(self) -> float:
        return float(self.weights @ self.atoms)

    @cached_property
    def spread(self) -> float:
        """The mean absolute deviation."""
        return float(self.weights @ np.abs(self.atoms - self.mean))

    def quantile(self, level: float, slack: float = 0) -> tuple[float, float]:
        """The lowest and highest value that is a quantile at this level, give or take `slack`."""
        places = np.searchsorted(self.weights.cumsum(), [level - slack - 1e-12, level + slack + 1e-12])
        low, high = self.atoms[np.minimum(places, len(self.atoms) - 1)]
        return float(low), float(high)

    def smooth_quantile(self, level: float) -> float:
        """Of the continuous distribution that the atoms stand for."""
        return float(np.interp(level, self.weights.cumsum() - self.weights / 2, self.atoms))

    def expectile(self, level: float) -> float:
        guess = self.mean
        for _ in range(40):
            pull = self.weights * np.where(self.atoms > guess, level, 1 - level)
            guess, before = float(pull @ self.atoms / pull.sum()), guess
            if guess == before:
                break
        return guess

    def edge(self, level: float) -> float:
        """A value between two atoms, with about this share below it."""
        place = min(int(np.searchsorted(self.weights.cumsum(), level)), len(self.atoms) - 2)
        return float(self.atoms[place : place + 2].mean())

    def finer(self, count: int = 400) -> "Population":
        """The same distribution on more atoms, none heavy enough for a step in a cost to exploit."""
        levels = (np.arange(count) + 0.5) / count
        return points(
            self.name, np.interp(levels, self.weights.cumsum() - self.weights / 2, self.atoms), np.ones(count)
        )

    def scaled(self, factor: float) -> "Population":
        return replace(self, atoms=self.atoms * factor, widths=self.widths * factor)


def points(name: str, atoms: list[float] | Array, weights: list[float] | Array) -> Population:
    shares = np.asarray(weights, float)
    return Population(name, np.asarray(atoms, float), shares / shares.sum(), np.ones(len(shares)))


def _curve(name: str, t: Array, value: Callable[[Array], Array], log_density: Array) -> Population:
    """`value(t)` on an even grid of t, which has this density up to a factor."""
    widths = (value(t + 1e-5) - value(t - 1e-5)) / 2e-5 * (t[1] - t[0])
    return replace(points(name, value(t), np.exp(log_density - log_density.max())), widths=widths)


_BELL = np.arange(-36, 37) / 8
_WIDE = np.arange(-56, 57) / 4


def bell(center: float, spread: float) -> Population:
    return _curve("bell-shaped values", _BELL, lambda t: center + spread * t, -(_BELL**2) / 2)


def lognormal(center: float = 0, spread: float = 1) -> Population:
    return _curve("log-normal values", _BELL, lambda t: np.exp(center + spread * t), -(_BELL**2) / 2)


def _logistic(name: str, value: Callable[[Array], Array]) -> Population:
    return _curve(name, _WIDE, value, -softplus(_WIDE) - softplus(-_WIDE))


def _weibull(scale: float, shape: float) -> Population:
    t = np.arange(-80, 25) / 8
    return _curve("Weibull values", t, lambda t: scale * np.exp(t / shape), t - np.exp(t))


def _student(center: float, spread: float) -> Population:
    density = np.log(np.cosh(_BELL)) - 2.5 * np.log1p(np.sinh(_BELL) ** 2 / 4)
    return _curve("heavy-tailed values", _BELL, lambda t: center + spread * np.sinh(t), density)


def _beta(a: float, b: float) -> Population:
    t = _BELL * 2
    return _curve("shares", t, sigmoid, -a * softplus(-t) - b * softplus(t))


def humps() -> Population:
    t = np.arange(2, 70) / 5
    density = 0.6 * np.exp(-2 * (t - 3) ** 2) + 0.2 * np.exp(-((t - 9) ** 2) / 2)
    return _curve("values in two clusters", t, lambda t: t, np.log(density))


def bridged() -> Population:
    """Two sharp peaks, with the mean and the median in the thin stretch between them."""
    t = np.arange(5, 101) / 5
    density = (
        0.44 * np.exp(-2 * (t - 3) ** 2)
        + 0.38 * np.exp(-2 * (t - 17) ** 2)
        + 0.045 * np.exp(-((t - 10) ** 2) / 8)
    )
    return _curve("values with two peaks", t, lambda t: t, np.log(density))


def circular(center: float, concentration: float) -> Population:
    t = np.linspace(-np.pi, np.pi, 48, endpoint=False)
    return _curve("directions", t, lambda t: t, concentration * np.cos(t - center))


def counts(mean: float, size: float = 1e9, extra_zeros: float = 0) -> Population:
    """Negative binomial, which is Poisson at a large size."""
    k = np.arange(400.0)
    ratios = (k[:-1] + size) / (k[:-1] + 1) * mean / (mean + size)
    mass = np.exp(np.r_[0, np.log(ratios).cumsum()])
    mass = (1 - extra_zeros) * mass / mass.sum() + extra_zeros * (k == 0)
    return points("counts", k[mass > 1e-8], mass[mass > 1e-8])


def binomial(tries: int, rate: float) -> Population:
    mass = [math.comb(tries, k) * rate**k * (1 - rate) ** (tries - k) for k in range(tries + 1)]
    return points("successes", np.arange(tries + 1.0), mass)


def with_zeros(base: Population, share: float) -> Population:
    weights = np.r_[share, (1 - share) * base.weights]
    return Population("amounts that are often 0", np.r_[0, base.atoms], weights, np.r_[1, base.widths])


def periods(size: int) -> Population:
    return points("lifetimes", np.arange(1.0, size + 1), 1 + (np.arange(size) * 3 + 2) % 5 * 0.9)


@cache
def skewed(target: str) -> tuple[Population, ...]:
    """Distributions on which the usual statistics all differ. The first is the plainest counterexample."""
    uneven = points("skewed values", [1, 2, 3, 5, 8, 13, 34], [0.23, 0.19, 0.17, 0.14, 0.11, 0.09, 0.07])
    match target:
        case "real":
            rare = points("values of -1 with probability 0.99, else 200,", [-1, 200], [0.99, 0.01])
            return (
                rare,
                replace(uneven, atoms=uneven.atoms - 4),
                points("skewed values", 9 - uneven.atoms[::-1], uneven.weights[::-1]),
            )
        case "nonnegative":
            return with_zeros(lognormal(), 0.6), with_zeros(uneven, 0.2)
        case "count":
            return counts(0.5), uneven
        case "fraction":
            return (
                points("shares", [0, 0.1, 0.3, 1], [0.35, 0.3, 0.22, 0.13]),
                uneven.scaled(1 / 35),
                _beta(5, 1.5),
            )
        case "angle":
            return circular(3, 2), points("directions", [-3, 2, 2.9], [0.3, 0.25, 0.45]), circular(-1, 1)
    return lognormal(), uneven


def symmetric(target: str) -> Population:
    center = 1 if target == "real" else 10
    return points("symmetric values", center + np.array([-7, -3, -1, 0, 1, 3, 7]), [1, 3, 5, 7, 5, 3, 1])


def finely_symmetric(target: str) -> Population:
    """No atom is heavy enough to hide a small bias."""
    offsets = np.arange(-80, 81)
    return points("symmetric values", offsets + (-5 if target == "real" else 82), 82 - np.abs(offsets))


def knife_edges(levels: tuple[float, ...], target: str) -> list[Population]:
    """Only quantiles at very nearly these levels land on the light atoms, however far apart they lie."""
    sharp = np.unique(levels)
    gaps = np.minimum(sharp, 1 - sharp) * (0.002 if len(sharp) == 1 else 0.05)
    gaps = np.minimum(gaps, np.diff(sharp).min(initial=1) / 3)
    weights = np.diff(np.r_[0, np.c_[sharp - gaps, sharp + gaps].ravel(), 1])
    spacings = [np.arange(1.0, len(weights) + 1), *[np.array([1.0, 30, 1000])] * (len(sharp) == 1)]
    return [
        points(f"{len(weights)} values", atoms / (1.25 * atoms[-1] if target == "fraction" else 1), weights)
        for atoms in spacings
    ]


def family(spread: str, target: str, exposure: float = 1) -> list[Population]:
    """Members of the family that an answer to `spread` names."""
    match spread:
        case "varying":
            return [bell(2, 3), bell(-5, 0.25)] if target == "real" else [bell(100, 16), bell(200, 32)]
        case "skewed":
            return [lognormal(), lognormal(3, 0.4)]
        case "steady":
            return [counts(3 * exposure), counts(9 * exposure)]
        case "overdispersed":
            return [counts(2 * exposure, 0.8), counts(6 * exposure, 3)]
        case "extra_zeros" if target == "count":
            return [counts(3 * exposure, extra_zeros=0.4), counts(6 * exposure, extra_zeros=0.1)]
        case "extra_zeros":
            return [with_zeros(lognormal(), 0.6), with_zeros(lognormal(2, 0.5), 0.2)]
        case "bounded":
            return [_beta(2, 6), _beta(12, 4)]
        case "circular":
            return [circular(3, 2), circular(-1, 6)]
        case "heavy_tails":
            return [_student(2, 3), _student(-5, 0.25)]
        case "long_tails":
            return [_logistic("long-tailed values", lambda t: 2 + 3 * t)]
        case "wear_out":
            return [_weibull(5, 2), _weibull(20, 0.8)]
        case "early_peak":
            return [_logistic("log-logistic values", lambda t: 5 * np.exp(t / 3))]
    return [humps()]
