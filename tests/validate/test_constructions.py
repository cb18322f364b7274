"""Each likelihood construction recovers simulated parameters, where the naive loss does not."""

import numpy as np
import pytest
from scipy import optimize

from recipe import api
from recipe.validate.dataset import Dataset
from recipe.validate.fitting import fit

ROWS, TRUE = 30_000, [1, 0.6]


def simulate(kind, rng, center):
    bell, counts = center + rng.normal(size=ROWS), rng.poisson(np.exp(center)) * 1.0
    everything = np.ones(ROWS, bool)
    match kind:
        case "gaussian_nll+right_censored":
            return everything, {"y": np.minimum(bell, 1.2), "event": bell < 1.2}
        case "gaussian_nll+left_censored":
            return everything, {"y": np.maximum(bell, 1), "event": bell > 1}
        case "gaussian_nll+interval_censored":
            return everything, {"y": 2 * np.floor(bell / 2), "width": np.full(ROWS, 2.0)}
        case "gaussian_nll+truncated":
            return bell > 0.5, {"y": bell, "cutoff": np.full(ROWS, 0.5)}
        case "lognormal+right_censored" | "weibull+right_censored" | "aft+right_censored":
            noise = {
                "l": rng.normal(size=ROWS),
                "w": np.log(rng.exponential(size=ROWS)),
                "a": rng.logistic(size=ROWS),
            }
            time, end = np.exp(center + 0.5 * noise[kind[0]]), rng.uniform(1, 5, ROWS)
            return everything, {"y": np.minimum(time, end), "event": time < end}
        case "logistic_nll+right_censored":
            value = center + rng.logistic(size=ROWS) / 2
            return everything, {"y": np.minimum(value, 1.2), "event": value < 1.2}
        case "poisson+right_censored":
            return everything, {"y": np.minimum(counts, 4), "event": counts < 4}
        case "poisson+truncated":
            return counts >= 2, {"y": counts, "cutoff": np.full(ROWS, 2.0)}
        case "poisson+extra_zeros":
            return everything, {"y": counts * (rng.random(ROWS) < 0.6)}
        case "poisson+exposure_offset" | "tweedie+exposure_weight":
            exposure = rng.uniform(0.1, 1, ROWS)
            return everything, {"y": rng.poisson(exposure * np.exp(center)) * 1.0, "exposure": exposure}
    yes = rng.logistic(size=ROWS) < center
    if "forward" in kind:
        return everything, {"y": 1.0 * (yes ^ (rng.random(ROWS) < 0.1))}
    return yes | (rng.random(ROWS) < 0.5), {"y": 1.0 * yes}


@pytest.mark.parametrize(
    "name",
    [
        *(
            f"gaussian_nll+{how}"
            for how in ("right_censored", "left_censored", "interval_censored", "truncated")
        ),
        *(
            f"{family}+right_censored"
            for family in ("lognormal", "weibull", "aft", "logistic_nll", "poisson")
        ),
        *(f"poisson+{how}" for how in ("truncated", "extra_zeros", "exposure_offset")),
        "tweedie+exposure_weight",
        *(
            f"binary_cross_entropy+{how}"
            for how in ("sampling_offset", "sampling_weights", "forward_correction")
        ),
    ],
)
def test_it_recovers_the_truth(name):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(ROWS, 1))
    kept, data = simulate(name, rng, TRUE[0] + TRUE[1] * x[:, 0])
    rows = Dataset(x, ["x"], data).rows(kept)

    def error(name, **params):
        found = fit(api.evaluator(name, **params), rows).coefficients(rows)
        return np.abs(np.array([found["intercept"], found["x"]]) - TRUE).max()

    assert error(name, **{"keep_rate": 0.5} if "sampling" in name else {}) < 0.05
    assert error(name.partition("+")[0]) > 0.15


@pytest.mark.parametrize(
    "name", ["squared_error+group_mean", "squared_error+group_total", "poisson+group_total"]
)
def test_members_are_recovered_from_their_groups(name):
    rng = np.random.default_rng(0)
    x, mask = rng.normal(size=(4000, 5)), np.arange(5) < rng.integers(2, 6, (4000, 1))
    center = TRUE[0] + TRUE[1] * x
    members = (rng.poisson(np.exp(center)) if "poisson" in name else center + rng.normal(size=x.shape)) * mask
    share = members.sum(axis=1) / mask.sum(axis=1)
    loss, y = (
        api.evaluator(name, "count" if "poisson" in name else "real"),
        share if "mean" in name else members.sum(axis=1),
    )
    found = optimize.minimize(lambda b: loss.mean({"z": b[0] + b[1] * x, "y": y, "mask": mask}), [0, 0]).x
    assert found == pytest.approx(TRUE, abs=0.05)
    copied = Dataset(x[mask][:, None], ["x"], {"y": np.repeat(share, mask.sum(axis=1))})
    assert fit(api.evaluator(name.partition("+")[0]), copied).coefficients(copied)["x"] < 0.3
