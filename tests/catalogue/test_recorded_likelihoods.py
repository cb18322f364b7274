"""Likelihoods that take a sum or an integral of their own, against scipy and statsmodels."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import special, stats
from statsmodels.duration.hazard_regression import PHReg
from statsmodels.genmod.families import Tweedie

from recipe import api
from recipe.targets.samples import complete, sample


def run(name, target, y, dtype=np.float64, **given):
    loss = api.evaluator(name, target)
    return loss.value(complete(loss.signature, len(y), {"y": y, **given}), dtype)


def unsoftened(value):
    return np.log(np.expm1(value - 0.001))


BLURRED = {
    "lognormal": ("positive", lambda width: ({"log_scale": np.log(width)}, stats.lognorm(width, 0, np.e**3))),
    "weibull": (
        "positive",
        lambda width: ({"log_shape": -np.log(width)}, stats.weibull_min(1 / width, 0, np.e**3)),
    ),
    "logistic_nll": ("real", lambda width: ({"log_scale": np.log(width)}, stats.logistic(3, width))),
}


@pytest.mark.parametrize("width", [0.03, 0.5, 2])
@pytest.mark.parametrize("family", BLURRED)
def test_a_label_blurred_by_an_error_bar_of_any_size(family, width):
    target, (outputs, truth) = BLURRED[family][0], BLURRED[family][1](width)
    rng, slices = np.random.default_rng(0), truth.ppf(stats.norm.cdf(np.linspace(-7, 7, 4000)))
    bars = np.repeat([1e-4, 0.01, 0.3, 1, 3, 30], 4) * np.ptp(truth.interval(0.68)) / 2
    y = truth.rvs(len(bars), random_state=rng) + rng.normal(0, bars)

    def density(label, bar):
        edges = np.unique(np.r_[slices, label + bar * np.linspace(-8, 8, 4000)])
        return np.diff(truth.cdf(edges)) @ stats.norm.pdf(label, (edges[1:] + edges[:-1]) / 2, bar)

    for dtype in (np.float64, np.float32):
        found = run(f"{family}+error_bar_blur", target, y, dtype, z=3, label_variance=bars**2, **outputs)
        assert_allclose(found, -np.log(list(map(density, y, bars))), atol=2e-3)


@pytest.mark.parametrize("mean", [0.01, 1, 30, 5000])
@pytest.mark.parametrize("size", [0.05, 0.3, 2, 50, 900])
def test_the_tail_of_a_negative_binomial(size, mean):
    truth = stats.nbinom(size, size / (size + mean))
    y = np.r_[0, 1, 2, np.ceil(mean), truth.ppf([1e-4, 0.1, 0.45, 0.6, 0.9, 1 - 1e-9])]
    outputs = {"z": np.log(mean), "dispersion": unsoftened(1 / size)}
    found = run("negative_binomial+right_censored", "count", y, event=0, **outputs)
    assert_allclose(found, -truth.logsf(y - 1), atol=1e-3)


@pytest.mark.parametrize("shape", [0.3, 2.5, 12])
@pytest.mark.parametrize("rate", [0.02, 1.5, 20])
def test_a_sum_of_events_has_tweedies_density(rate, shape):
    size, power = 4, (shape + 2) / (shape + 1)
    mean = rate * size
    y = np.r_[0, np.array([0.4, 1, 1.6]) * max(mean, size)]
    loss = api.evaluator("poisson_gamma")
    given = {"y": y, "z": np.log(mean), "log_size": np.log(size), "shape": unsoftened(shape)}
    found = loss.log_density(complete(loss.signature, len(y), given))
    scale = mean ** (2 - power) / (rate * (2 - power))
    theirs = Tweedie(var_power=power).loglike_obs(y, np.full(len(y), mean), scale=scale)
    assert np.isfinite(theirs[:2]).all()
    assert_allclose(found[np.isfinite(theirs)], theirs[np.isfinite(theirs)], atol=1e-5)


@pytest.mark.parametrize("rate", [150, 280, 320, 5000])
def test_a_sum_of_very_many_events(rate):
    y, events = 4 * rate + np.array([-8, 0, 12]) * np.sqrt(rate), np.arange(1, 2 * rate)
    right = stats.gamma.pdf(y[:, None], 2 * events, scale=2) @ stats.poisson.pmf(events, rate)
    found = run("poisson_gamma", None, y, z=np.log(4 * rate), log_size=np.log(4), shape=unsoftened(2))
    assert_allclose(found + np.log(y), -np.log(right), atol=2e-5)


@pytest.mark.parametrize(("y", "log_shape", "bar"), [(10, 1, 1), (200, 0, 10), (3, 2, 0.3)])
def test_a_label_far_beyond_a_light_tail_is_put_down_to_its_error(y, log_shape, bar):
    values = np.linspace(0, y, 400_001)[1:]
    logs = stats.weibull_min.logpdf(values, np.exp(log_shape)) + stats.norm.logpdf(y, values, bar)
    given = {"z": 0, "log_shape": log_shape, "label_variance": bar**2}
    found = run("weibull+error_bar_blur", "positive", np.array([y]), **given)
    assert found == pytest.approx(-special.logsumexp(logs) - np.log(values[0]), rel=5e-3)


@pytest.mark.parametrize("then", ["", "+right_censored", "+interval_censored"])
@pytest.mark.parametrize("family", ["weibull", "lognormal", "aft"])
def test_a_cutoff_of_zero_cuts_nothing_off(family, then):
    plain, cut = (api.evaluator(family + each + then, "duration") for each in ("", "+truncated"))
    batch = sample(cut.signature, 6) | {"cutoff": np.zeros(6)}
    batch[list(cut.signature.outputs)[1]] *= 0.1
    (right, slopes), (found, own) = (each.value_and_gradient(batch) for each in (plain, cut))
    assert_allclose([found, *own.values()], [right, *slopes.values()], atol=1e-9)


def test_a_hurdle_negative_binomial():
    y, counts = np.array([0.0, 1, 2, 9, 40]), stats.nbinom(0.8, 0.8 / 3.8)
    chances = np.where(y == 0, 0.25, 0.75 * counts.pmf(y) / counts.sf(0))
    loss = api.evaluator("hurdle_negative_binomial")
    given = {"y": y, "z": np.log(3), "dispersion": unsoftened(1 / 0.8), "zero_logit": -np.log(3)}
    batch = complete(loss.signature, len(y), given)
    assert_allclose(loss.log_density(batch), np.log(chances))
    assert_allclose(loss.predict(batch), 0.75 * 3 / counts.sf(0))


def test_cox_with_late_entry_and_tied_times():
    rng = np.random.default_rng(0)
    x, entry = rng.normal(size=(60, 1)), rng.integers(0, 8, 60) + 0.5
    y, event = np.ceil(entry + rng.exponential(5, 60)), rng.random(60) < 0.7
    theirs = PHReg(y, x, status=event, entry=entry, ties="breslow")
    found = run("cox+truncated", "duration", y, z=0.7 * x[:, 0], event=event, cutoff=entry)
    assert found.sum() == pytest.approx(-theirs.loglike(np.array([0.7])))


def test_one_who_joins_on_the_day_of_an_ending_was_not_at_risk_of_it():
    found = run("cox+truncated", "duration", np.array([3.0, 5, 5]), event=[1, 0, 0], cutoff=[0, 0, 3])
    assert found.sum() == pytest.approx(np.log(2))


@pytest.mark.parametrize("total", [0.1, 25, 3e3, 1e7])
@pytest.mark.parametrize("tries", [1, 40, 100_000])
def test_a_beta_binomial_at_any_dispersion(tries, total):
    y = np.unique(np.round(np.array([0, 0.19, 0.2, 1]) * tries))
    loss = api.evaluator("beta_binomial")
    given = {"y": y, "trials": tries, "z": -np.log(4), "dispersion": np.log(np.expm1(1 / total))}
    found = loss.log_density(complete(loss.signature, len(y), given))
    assert_allclose(found, stats.betabinom.logpmf(y, tries, 0.2 * total, 0.8 * total), 1e-5, 1e-5)


@pytest.mark.parametrize("cutoff", [0, 1, 5, 5.999])
def test_a_range_counts_from_its_cutoff_and_may_have_no_end(cutoff):
    loss, truth = api.evaluator("weibull+truncated+interval_censored"), stats.weibull_min(2, 0, 8)
    y, width = np.array([0, 3.0, 7]), np.array([6, np.inf, 2])
    given = {"y": y, "width": width, "cutoff": cutoff, "z": np.log(8), "log_shape": np.log(2)}
    found, slopes = loss.value_and_gradient(complete(loss.signature, 3, given))
    right = (truth.sf(np.maximum(y, cutoff)) - truth.sf(y + width)) / truth.sf(cutoff)
    assert_allclose(found, -np.log(right), atol=1e-6)
    assert np.isfinite(list(slopes.values())).all()
