"""What true numbers follow, and how fitted outputs are read back as a distribution."""

from dataclasses import dataclass

import numpy as np
from scipy import special, stats

from tests.oracle.fitting import labels_of, oracle_for

TRIES = 23  # Successes are judged on a row with this many tries.
GROUPED = ("group_mean", "group_total")
PERIODS = 14  # The longest life, where time is counted in periods.


@dataclass(frozen=True)
class WithZeros:
    share: float
    rest: object

    def cdf(self, y):
        return self.share + (1 - self.share) * self.rest.cdf(y)

    def ppf(self, u):
        beyond = (np.asarray(u) - self.share) / (1 - self.share)
        return np.where(beyond > 0, self.rest.ppf(np.maximum(beyond, 1e-12)), 0.0)

    def mean(self):
        return (1 - self.share) * self.rest.mean()

    def std(self):
        return np.sqrt((1 - self.share) * (self.rest.var() + self.share * self.rest.mean() ** 2))


class Bells:
    """A mixture of Gaussians."""

    def __init__(self, weights, centers, widths):
        self.weights, self.centers, self.widths = map(np.array, (weights, centers, widths))

    def cdf(self, y):
        return stats.norm.cdf(np.asarray(y)[..., None], self.centers, self.widths) @ self.weights

    def ppf(self, u):
        reach = 7 * self.widths
        values = np.linspace(min(self.centers - reach), max(self.centers + reach), 20_000)
        return np.interp(u, self.cdf(values), values)

    def mean(self):
        return self.weights @ self.centers

    def std(self):
        return np.sqrt(self.weights @ (self.widths**2 + (self.centers - self.mean()) ** 2))


class Events:
    """The sum of a Poisson number of gamma amounts."""

    def __init__(self, rate, size, shape):
        self.rate, self.size, self.shape = rate, size, shape

    def cdf(self, y):
        events = np.arange(1, 80)
        sums = stats.gamma.cdf(np.asarray(y)[..., None], events * self.shape, scale=self.size / self.shape)
        return np.exp(-self.rate) + sums @ stats.poisson.pmf(events, self.rate)

    def ppf(self, u):
        values = np.linspace(0, 1, 1500) ** 2 * (self.mean() + 8 * self.std() + 8 * self.size)
        return np.interp(u, self.cdf(values), values)

    def mean(self):
        return self.rate * self.size

    def std(self):
        return self.size * np.sqrt(self.rate * (1 + 1 / self.shape))


@dataclass(frozen=True)
class Shares:
    """Successes, as a share of the tries."""

    hits: object

    def ppf(self, u):
        return self.hits.ppf(u) / TRIES

    def std(self):
        return self.hits.std() / TRIES


def tabulated(values, chances):
    return stats.rv_discrete(values=(values, chances / chances.sum()))


def negative_binomial(mean, shape):
    return stats.nbinom(shape, shape / (shape + mean))


def _periods():
    """Early failures, a quiet stretch, and then wearing out."""
    periods = np.arange(1, PERIODS + 1)
    early, late = stats.geom.pmf(periods, 0.45), stats.binom.pmf(periods, PERIODS, 0.68)
    return tabulated(periods, 0.3 * early + 0.7 * late)


def successes(answers, tries):
    hits = np.arange(tries + 1)
    if answers.get("spread") == "steady":
        return tabulated(hits, stats.binom.pmf(hits, tries, 0.27))
    return tabulated(hits, stats.betabinom.pmf(hits, tries, 1.4, 3.9))


def _spread(answers):
    """The shape that the user stated, or the only one on offer where the loss has to assume one."""
    if answers.get("labels") in GROUPED and answers.get("spread") in ("no_shape", "not_sure"):
        return None
    if "spread" in answers:
        return answers["spread"]
    target = answers["target"]
    if answers["goal"] == "mode":
        return "several_peaks"
    if target == "count" and "truncated" in labels_of(answers):
        return "steady"
    if (target, answers["goal"]) == ("angle", "distribution"):
        return "circular"
    # Without a limit, a mistake cannot be told from a long tail, and the design assumes that there is none.
    if target == "real" and answers.get("extremes") == "errors" and "largest_real" not in answers:
        return "long_tails" if answers["goal"] == "mean" else None
    return None


def _skewed(answers, size):
    """For answers that promise no shape. None of these is the likelihood of the loss that wins."""
    mostly_zero = answers.get("labels") == "downsampled"
    return {
        "real": lambda: stats.gamma(2.6, loc=-470 * size, scale=27),
        "positive": lambda: stats.invgauss(0.55, scale=182 / 0.55 * size),
        "duration": lambda: stats.invgauss(0.4, scale=640 * size),
        "nonnegative": lambda: WithZeros(0.62 if mostly_zero else 0.28, stats.gamma(2.2, scale=83 * size)),
        "count": lambda: negative_binomial((0.85 if mostly_zero else 37) * size, 2.3),
        "fraction": lambda: stats.beta(1.7 * size, 5.6),
        "angle": lambda: stats.gamma(2, loc=2.6, scale=0.35),
    }[answers["target"]]()


def population(answers, size=1):
    """The true values for one kind of row. `size` makes another kind, such as one with more exposure."""
    target, spread = answers["target"], _spread(answers)
    if answers.get("labels") == "successes":
        is_decided = answers["goal"] not in ("mean", "distribution")
        hits = successes(answers, TRIES)
        return Shares(hits) if is_decided and target == "fraction" else hits
    if spread is None:
        return _skewed(answers, size)
    center = (-400 if target == "real" else 182) * size
    needs_fourth_powers = answers.get("cost_shape") == "worst_case"
    if target == "count":
        families = {
            "steady": lambda: stats.poisson(37 * size),
            "overdispersed": lambda: negative_binomial(37 * size, 2.3),
            "extra_zeros": lambda: WithZeros(0.28, negative_binomial(37 * size, 2.3)),
            "steady_with_zeros": lambda: WithZeros(0.28, stats.poisson(37 * size)),
            "varying": lambda: stats.binom(32_400, 0.5),  # So wide a bell that whole numbers do not show.
        }
    else:
        families = {
            "varying": lambda: stats.norm(center, 23 * np.sqrt(size)),
            "long_tails": lambda: stats.logistic(center, 14),
            "heavy_tails": lambda: stats.t(4, center, 19),  # The design fixes the degrees of freedom.
            "several_peaks": lambda: Bells([0.65, 0.35], [center - 45, center + 84], [12, 21]),
            "skewed": lambda: stats.lognorm(0.65, scale=center),
            "wear_out": lambda: stats.weibull_min(1.7, scale=center),
            "early_peak": lambda: stats.fisk(9 if needs_fourth_powers else 4.3, scale=center),
            "compound": lambda: Events(1.3 * size, 140, 2.4),
            "bounded": lambda: stats.beta(1.7 * size, 5.6),
            "extra_zeros": lambda: WithZeros(0.28, stats.lognorm(0.65, scale=center)),
            "no_shape": _periods,
            "circular": lambda: stats.vonmises(3.3, loc=2.9),
        }
    return oracle_for(families, spread)()


def _softplus(x):
    return np.logaddexp(0, x)


def _beta_shapes(z, total):
    return total * special.expit(z), total * special.expit(-z)


def as_distribution(export, tables):
    """The outputs, read as the design's `output` text says."""
    out = {name: table[0] for name, table in tables.items()}
    z = out["z"]
    width = np.exp(out.get("log_scale", 0))
    dispersion = _softplus(out.get("dispersion", 0)) + 0.001
    readings = {
        "gaussian_nll": lambda: stats.norm(z, width),
        "logistic_nll": lambda: stats.logistic(z, width),
        "student_t": lambda: stats.t(export.params["freedom"], z, width),
        "gaussian_mixture": lambda: Bells(special.softmax(out["logits"]), z, width),
        "lognormal": lambda: stats.lognorm(width, scale=np.exp(z)),
        "hurdle": lambda: stats.lognorm(width, scale=np.exp(z)),
        "weibull": lambda: stats.weibull_min(np.exp(out["log_shape"]), scale=np.exp(z)),
        "aft": lambda: stats.fisk(1 / width, scale=np.exp(z)),
        "poisson": lambda: stats.poisson(np.exp(z)),
        "negative_binomial": lambda: negative_binomial(np.exp(z), 1 / dispersion),
        "poisson_gamma": lambda: Events(
            np.exp(z - out["log_size"]), np.exp(out["log_size"]), _softplus(out["shape"]) + 0.001
        ),
        "binomial": lambda: stats.binom(TRIES, special.expit(z)),
        "beta_binomial": lambda: stats.betabinom(TRIES, *_beta_shapes(z, 1 / _softplus(out["dispersion"]))),
        "beta": lambda: stats.beta(*_beta_shapes(z, _softplus(out["precision"]) + 0.001)),
        "von_mises": lambda: stats.vonmises(_softplus(out["concentration"]), loc=z % (2 * np.pi)),
        "discrete_hazard": lambda: tabulated(
            np.arange(1, PERIODS + 1), np.diff(export.predict(tables)[0], prepend=0)
        ),
    }
    found = oracle_for(readings, export.loss)()
    return WithZeros(special.expit(out["zero_logit"]), found) if "zero_logit" in out else found
