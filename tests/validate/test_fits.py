"""Coefficients against statsmodels and scikit-learn, on the public datasets that statsmodels ships."""

import numpy as np
import pytest
import statsmodels.api as sm
from sklearn import linear_model
from statsmodels.miscmodels.ordinal_model import OrderedModel

from recipe import api
from recipe.validate.dataset import Dataset
from recipe.validate.fitting import fit

ANES = ["logpopul", "TVnews", "selfLR", "age", "educ", "income"]


def public(name):
    return getattr(sm.datasets, name).load_pandas().data


def statuses(result):
    return {found.check: found.status for found in result.findings}


def assert_same(result, expected, close=1e-5):
    found = result.fits[0].coefficients
    assert result.fits[0].converged
    assert list(found.values()) == pytest.approx(list(expected), rel=close, abs=close / 100)


def test_poisson_on_randhie(validate):
    data = public("randhie")
    result = validate({"target": "count", "goal": "mean"}, data, "mdvis")
    assert_same(
        result,
        sm.GLM(data.mdvis, sm.add_constant(data.drop(columns="mdvis")), sm.families.Poisson()).fit().params,
    )
    assert (statuses(result)["overdispersion"], result.ok) == ("limit", True)
    assert result.scores[0].diagnostic == "total 1.00 × actual"


def test_overdispersion_fails_a_poisson_distribution(validate):
    result = validate(
        {"target": "count", "goal": "distribution", "spread": "steady"}, public("randhie")[::5], "mdvis"
    )
    assert (result.ok, result.findings[0].check) == (False, "overdispersion")
    assert "spread: overdispersed" in result.findings[0].message


@pytest.mark.parametrize("level", [0.1, 0.5, 0.75, 0.9])
def test_quantiles_on_engel(validate, level):
    data = public("engel")
    result = validate({"target": "positive", "goal": "quantile", "level": level}, data, "foodexp")
    exact = linear_model.QuantileRegressor(quantile=level, alpha=0).fit(data[["income"]], data.foodexp)
    assert_same(result, [exact.intercept_, *exact.coef_])
    assert statuses(result)["spread"] == "limit"


def test_absolute_error_on_stackloss(validate):
    data = public("stackloss")
    exact = linear_model.QuantileRegressor(alpha=0).fit(data.drop(columns="STACKLOSS"), data.STACKLOSS)
    assert_same(
        validate({"target": "positive", "goal": "median"}, data, "STACKLOSS"),
        [exact.intercept_, *exact.coef_],
        1e-4,
    )


def test_logistic_on_anes96(validate):
    data = public("anes96")
    result = validate({"target": "binary", "goal": "probability"}, data, "vote", features=ANES)
    assert_same(result, sm.Logit(data.vote, sm.add_constant(data[ANES])).fit(disp=0).params)


def test_ordinal_on_anes96(validate):
    data = public("anes96")
    model = OrderedModel(data.PID.astype(int), data[ANES], distr="logit")
    exact = model.fit(method="newton", disp=0).params
    result = validate({"target": "ordinal", "goal": "distribution"}, data, "PID", features=ANES)
    assert_same(result, [*exact[:6], *model.transform_threshold_params(exact)[1:-1]], 1e-3)


def simulated(rows, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, 3)) * [1, 1000, 0.01] + [0, 1e6, 5]
    return rng, x, 0.5 * x[:, 0] + 0.0003 * (x[:, 1] - 1e6)


def coefficients(name, x, weights=None, target=None, params=None, **data):
    rows = Dataset(x, [f"x{i}" for i in range(x.shape[1])], data, weights)
    model = fit(api.evaluator(name, target, **params or {}), rows)
    assert model.converged
    return np.array(list(model.coefficients(rows).values()))


@pytest.mark.parametrize("rows", [500, 60_000])
def test_weights_and_exposure(rows):
    rng, x, signal = simulated(rows)
    exposure, weights = rng.uniform(0.1, 2, (2, rows))
    y = rng.poisson(exposure * np.exp(signal))
    exact = (
        sm.GLM(
            y,
            sm.add_constant(x - x.mean(axis=0)),
            sm.families.Poisson(),
            exposure=exposure,
            var_weights=weights,
        )
        .fit(tol=1e-12)
        .params
    )
    assert coefficients("poisson+exposure_offset", x, weights, y=y, exposure=exposure)[1:] == pytest.approx(
        exact[1:], rel=1e-4
    )


@pytest.mark.parametrize(
    ("name", "params", "scale"),
    [("huber", {}, 1), ("huber", {}, 1e4), ("pinball", {"level": 0.9}, 1e-4), ("pinball", {"level": 0.9}, 1)],
)
def test_a_large_fit_reaches_the_optimum_at_any_scale(name, params, scale):
    rng, x, signal = simulated(60_000)
    y = scale * (signal + rng.standard_t(3, len(x)))
    found = coefficients(name, x, params=params, y=y)
    loss, fitted = api.evaluator(name, **params), found[0] + x @ found[1:]
    best = loss.mean({"y": y, "z": fitted})
    for column in (np.ones(len(x)), *((x - x.mean(axis=0)) / x.std(axis=0)).T):
        assert min(loss.mean({"y": y, "z": fitted + side * 1e-4 * scale * column}) for side in (1, -1)) > best


def test_priors_match_ridge_and_lasso():
    rng, x, signal = simulated(200)
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    y = 1.0 * (rng.logistic(size=200) < signal)
    for prior, exact in (("gaussian", {"C": 0.2**2}), ("laplace", {"C": 0.2, "l1_ratio": 1})):
        exact = linear_model.LogisticRegression(**exact, solver="saga", tol=1e-10, max_iter=10_000).fit(x, y)
        found = coefficients(f"binary_cross_entropy+{prior}_prior", x, params={"prior_scale": 0.2}, y=y)
        assert found == pytest.approx([*exact.intercept_, *exact.coef_[0]], abs=1e-5)


def test_cox_matches_statsmodels_with_ties():
    rng, x, signal = simulated(400)
    time = np.ceil(5 * rng.exponential(np.exp(-signal)))
    y, event = np.minimum(time, 8), 1.0 * (time <= 8)
    exact = sm.PHReg(y, (x - x.mean(axis=0)) / x.std(axis=0), event).fit().params / x.std(axis=0)
    assert coefficients("cox", x, y=y, event=event) == pytest.approx(exact, rel=1e-5)


def test_separation_collinearity_and_constants_are_reported(validate):
    _, x, _ = simulated(200)
    table = {"a": x[:, 0], "b": x[:, 1], "twice_b": 2 * x[:, 1] + 1, "one": 1, "y": 1 * (x[:, 0] > 0)}
    result = validate({"target": "binary", "goal": "probability"}, table)
    told = " ".join(found.message for found in result.findings)
    assert all(
        words in told
        for words in ("perfectly separated", "`twice_b` left out", "`one` left out", "`a` all but gives")
    )
    assert (result.fits[0].converged, result.fits[0].coefficients["one"]) == (False, None)


def test_a_category_with_one_label_is_reported_as_separation(validate):
    rng, x, signal = simulated(600)
    kind = rng.choice(["p", "q", "rare"], 600, p=[0.5, 0.45, 0.05])
    result = validate(
        {"target": "binary", "goal": "probability"},
        {"a": x[:, 0], "kind": kind, "y": (rng.logistic(size=600) < signal) & (kind != "rare")},
    )
    assert any("separated by `kind=rare`" in found.message for found in result.findings)
