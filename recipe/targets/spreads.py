"""Distributions of a number, and the families that an answer to `spread` names."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from recipe.formula.kernels import Array, logsumexp, sigmoid, softplus
from recipe.targets.populations import Population, points

SYMMETRIC = "symmetric"  # No answer names it: it is what ignoring extremes has to assume.
NO_SHAPE = "no_shape"  # The answer that assumes no family.
_BELL = np.arange(-36, 37) / 8
_WIDE = np.arange(-56, 57) / 4
_NEGLIGIBLE = 1e-9  # A count with less probability than this is left out.
_EVERY_COUNT_UP_TO, _MOST_COUNTS = 700, 150  # Over a longer range, each of so many atoms stands for a run.
_SMALL_COUNTS = 100  # These keep their own atoms even then, since a cutoff among them must fall exactly.
_lgamma = np.vectorize(math.lgamma, otypes=[float])


def _curve(name: str, t: Array, value: Callable[[Array], Array], log_density: Array) -> Population:
    """`value(t)` on an even grid of t, which has this density up to a factor."""
    widths = (value(t + 1e-5) - value(t - 1e-5)) / 2e-5 * (t[1] - t[0])
    return replace(points(name, value(t), np.exp(log_density - log_density.max())), widths=widths)


def bell(center: float, spread: float) -> Population:
    return _curve("bell-shaped values", _BELL, lambda t: center + spread * t, -(_BELL**2) / 2)


def summed_bell(center: float, spread: float) -> Population:
    """A sum of independent pieces, whose variance grows as its mean does."""
    return replace(
        bell(center, spread), grown=lambda exposure: summed_bell(center * exposure, spread * exposure**0.5)
    )


def lognormal(center: float = 0, spread: float = 1) -> Population:
    return _curve("log-normal values", _BELL, lambda t: np.exp(center + spread * t), -(_BELL**2) / 2)


def _logistic(name: str, value: Callable[[Array], Array]) -> Population:
    return _curve(name, _WIDE, value, -softplus(_WIDE) - softplus(-_WIDE))


def weibull(scale: float, shape: float) -> Population:
    t = np.arange(-80, 25) / 8
    return _curve("Weibull values", t, lambda t: scale * np.exp(t / shape), t - np.exp(t))


def _student(center: float, spread: float) -> Population:
    density = np.log(np.cosh(_BELL)) - 2.5 * np.log1p(np.sinh(_BELL) ** 2 / 4)
    return _curve("heavy-tailed values", _BELL, lambda t: center + spread * np.sinh(t), density)


def beta(a: float, b: float) -> Population:
    t = math.log(a / b) + np.linspace(-11.25, 11.25, 121) * math.sqrt(1 / a + 1 / b)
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


def counts(mean: float, size: float = math.inf, extra_zeros: float = 0) -> Population:
    """Negative binomial, which is Poisson at an infinite size."""
    deviation = math.sqrt(mean + mean**2 / size)
    low, high = max(mean - 7 * deviation, 0), mean + (7 if size == math.inf else 20) * deviation + 8
    # Even in the square root, so that the small counts each keep their own atom.
    roots = np.linspace(math.sqrt(low), math.sqrt(high), _MOST_COUNTS)
    one_by_one = np.arange(np.ceil(high) if high < _EVERY_COUNT_UP_TO else _SMALL_COUNTS * (low == 0))
    k = one_by_one if high < _EVERY_COUNT_UP_TO else np.union1d(one_by_one, np.round(roots**2))
    widths = np.where(k > 0, np.gradient(k), 1)
    if size == math.inf:
        log_mass = k * math.log(mean) - _lgamma(k + 1)
    else:
        log_mass = _lgamma(k + size) - _lgamma(k + 1) + k * math.log(mean / (mean + size))
    mass = np.exp(log_mass - log_mass.max()) * widths
    mass = (1 - extra_zeros) * mass / mass.sum()
    if k[0] > 0:
        k, mass, widths = np.r_[0, k], np.r_[0, mass], np.r_[1, widths]
    mass[0] += extra_zeros
    kept = mass > _NEGLIGIBLE
    return replace(
        points("counts", k[kept], mass[kept]),
        widths=widths[kept],
        grown=lambda exposure: counts(mean * exposure, size, extra_zeros),
    )


def successes(tries: int, chances: Population) -> Array:
    """The probability of 0 to `tries` successes, where each row has its own chance."""
    k, p = np.arange(tries + 1.0)[:, None], chances.atoms
    ways = math.lgamma(tries + 1) - _lgamma(k + 1) - _lgamma(tries - k + 1)
    return np.asarray((np.exp(ways) * p**k * (1 - p) ** (tries - k)) @ chances.weights)


def with_zeros(base: Population, share: float) -> Population:
    weights = np.r_[share, (1 - share) * base.weights]
    return Population("amounts that are often 0", np.r_[0, base.atoms], weights, np.r_[1, base.widths])


def compound(rate: float, size: float, shape: float) -> Population:
    """The sum of a Poisson number of gamma amounts, whose mean is `size`."""
    mean, deviation = rate * size, size * math.sqrt(rate * (1 + 1 / shape))
    low = max(mean - 6 * deviation, size * 1e-6 ** (1 / shape))
    t = np.linspace(low**0.25, (mean + 7 * deviation + 12 * size / shape) ** 0.25, 60)
    events = np.arange(1, rate + 9 * math.sqrt(rate) + 12)
    chances = events * math.log(rate) - rate - _lgamma(events + 1)
    x = t[:, None] ** 4 * shape / size
    log_density = logsumexp(chances + events * shape * np.log(x) - x - _lgamma(events * shape)) - np.log(t)
    found = with_zeros(_curve("", t, lambda t: t**4, log_density), math.exp(-rate))
    return replace(found, grown=lambda exposure: compound(rate * exposure, size, shape))


def uneven() -> Population:
    """A few values on which the usual statistics all differ."""
    return points("skewed values", [1, 2, 3, 5, 8, 13, 34], [0.23, 0.19, 0.17, 0.14, 0.11, 0.09, 0.07])


def leaning(base: Population) -> list[Population]:
    """Each leans a little further toward late values, so that some lie near where a decision changes."""
    lateness = np.linspace(0, 1, len(base.atoms))
    return [
        base.with_atoms(base.atoms, base.weights * np.exp(lean * lateness))
        for lean in np.arange(-5.1, 5, 0.4)
    ]


def symmetric(center: float) -> Population:
    return points("symmetric values", center + np.array([-7, -3, -1, 0, 1, 3, 7]), [1, 3, 5, 7, 5, 3, 1])


def _finely_symmetric() -> Population:
    """No atom is heavy enough to hide a small bias."""
    offsets = np.arange(-80, 81)
    return points("symmetric values", (offsets - 5) / 20, 82 - np.abs(offsets))


_FAMILIES: dict[str, Callable[[], list[Population]]] = {
    "varying": lambda: [bell(2, 3), bell(-5, 0.25)],
    "skewed": lambda: [lognormal(), lognormal(3, 0.4)],
    "steady": lambda: [counts(3.4), counts(8.7)],
    "overdispersed": lambda: [counts(2.4, 0.8), counts(6.5, 3)],
    "extra_zeros": lambda: [counts(5, 2, extra_zeros=0.4), counts(6, 8, extra_zeros=0.15)],
    "steady_with_zeros": lambda: [counts(3, extra_zeros=0.4), counts(6, extra_zeros=0.1)],
    "compound": lambda: [compound(0.5, 3, 1.5), compound(2.5, 2, 4)],
    "bounded": lambda: [beta(2, 6), beta(12, 4), beta(3, 300), beta(300, 3)],
    "circular": lambda: [circular(3, 2), circular(-1, 6)],
    "heavy_tails": lambda: [_student(2, 3), _student(-5, 0.25)],
    "long_tails": lambda: [
        _logistic("long-tailed values", lambda t: 2 + 3 * t),
        _logistic("long-tailed values", lambda t: -5 + t / 4),
    ],
    "several_peaks": lambda: [humps(), humps().scaled(0.2).shifted(1)],
    "wear_out": lambda: [weibull(5, 2), weibull(20, 0.8)],
    "early_peak": lambda: [
        _logistic("log-logistic values", lambda t: 5 * np.exp(t / 3)),
        _logistic("log-logistic values", lambda t: 20 * np.exp(t / 6)),
    ],
}
# Shapes near the ends of what is usual in each family, which a learned shape with a cap cannot reach.
_EDGES: dict[str, Callable[[], list[Population]]] = {
    "skewed": lambda: [lognormal(0, 1.7), lognormal(0, 0.1)],
    "overdispersed": lambda: [counts(1.5, 0.25), counts(30, 25)],
    "extra_zeros": lambda: [counts(8, 0.4, extra_zeros=0.3), counts(6, 3, extra_zeros=0.9)],
    "steady_with_zeros": lambda: [counts(4, extra_zeros=0.9)],
    "compound": lambda: [compound(0.08, 2, 0.8)],
    "bounded": lambda: [beta(0.7, 0.9)],
    "circular": lambda: [circular(1, 0.3), circular(2, 30)],
    "wear_out": lambda: [weibull(5, 0.55), weibull(5, 9)],
    "early_peak": lambda: [
        _logistic("log-logistic values", lambda t: 5 * np.exp(t / 1.7)),
        _logistic("log-logistic values", lambda t: 5 * np.exp(t / 15)),
    ],
}


def edges(spread: str) -> list[Population]:
    return as_family(*_EDGES[spread]()) if spread in _EDGES else []


def as_family(*members: Population) -> list[Population]:
    return [replace(member, assumed=True, scale=1) for member in members]


def family(spread: str) -> list[Population]:
    """Members of one family. They differ in width too, or a loss with a fixed one could fit them all."""
    if spread == SYMMETRIC:
        return [symmetric(1), _finely_symmetric(), _finely_symmetric().shifted(1)]
    return as_family(*_FAMILIES[spread]())
