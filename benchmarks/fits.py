"""The fitter, against the fastest of scikit-learn, glum and statsmodels, to the same optimum.

python benchmarks/fits.py
"""

import tracemalloc
import warnings

import numpy as np
import statsmodels.api as sm
from glum import GeneralizedLinearRegressor
from sklearn import linear_model
from statsmodels.miscmodels.ordinal_model import OrderedModel
from timing import line, side_by_side

from recipe import api
from recipe.validate.dataset import Dataset
from recipe.validate.fitting import fit

FEATURES = 20


def simulated(kind: str, rows: int) -> Dataset:
    rng = np.random.default_rng(1)
    x = rng.normal(size=(rows, FEATURES)) @ (np.eye(FEATURES) + 0.1)
    signal = x @ rng.normal(0, 0.12, FEATURES)
    noisy = signal + rng.logistic(size=rows)
    y = {
        "poisson": rng.poisson(np.exp(signal)),
        "binary_cross_entropy": noisy > 0,
        "cumulative_link": np.digitize(noisy, [-2, -0.5, 0.5, 2]),
    }.get(kind, signal + rng.standard_t(3, rows))
    return Dataset(
        x,
        [f"x{i}" for i in range(FEATURES)],
        {"y": y * 1.0},
        classes=list("abcde") * (kind == "cumulative_link"),
    )


def glm(family: str, ours: type, solvers: tuple[str, ...], **options: float) -> dict:
    return {
        "glum": lambda x, y: GeneralizedLinearRegressor(family=family, alpha=0).fit(x, y).coef_,
        **{
            f"scikit-learn {solver}": lambda x, y, solver=solver: (
                ours(solver=solver, tol=1e-6, **options).fit(x, y).coef_.ravel()
            )
            for solver in solvers
        },
    }


def huber_by_statsmodels(x, y):
    return (
        sm.RLM(y, sm.add_constant(x), sm.robust.norms.HuberT(1))
        .fit(start_scale=1, update_scale=False, tol=1e-5, conv="coefs")
        .params[1:]
    )


SOLVERS = ("lbfgs", "newton-cholesky")
# scikit-learn's HuberRegressor also fits a scale, so it is timed but its optimum is its own.
PEERS = {
    "poisson": (1_000_000, glm("poisson", linear_model.PoissonRegressor, SOLVERS, alpha=0)),
    "binary_cross_entropy": (1_000_000, glm("binomial", linear_model.LogisticRegression, SOLVERS, C=np.inf)),
    "huber": (
        1_000_000,
        {
            "statsmodels": huber_by_statsmodels,
            "scikit-learn": lambda x, y: linear_model.HuberRegressor(alpha=0).fit(x, y).coef_,
        },
    ),
    "pinball": (
        200_000,
        {"statsmodels": lambda x, y: sm.QuantReg(y, sm.add_constant(x)).fit(0.9).params[1:]},
    ),
    "cumulative_link": (
        50_000,
        {
            "statsmodels": lambda x, y: (
                OrderedModel(y, x, distr="logit")
                .fit(method="lbfgs", disp=0, pgtol=1e-7, factr=1e3, skip_hessian=True)
                .params[:FEATURES]
            )
        },
    ),
}


def main() -> None:
    for name, (rows, peers) in PEERS.items():
        params, data, found = {"level": 0.9} if name == "pinball" else {}, simulated(name, rows), {}

        def ours(data=data, name=name, params=params, found=found):
            model = fit(api.evaluator(name, **params), data)
            found["recipe"] = np.array([model.coefficients(data)[column] for column in data.names])

        runs = [
            lambda key=key, peer=peer, data=data, found=found: found.update(
                {key: peer(data.x, data.data["y"])}
            )
            for key, peer in peers.items()
        ]
        taken, *theirs = side_by_side(ours, *runs, turns=3, warm=False)
        fastest = list(peers)[int(np.argmin(theirs))]
        line(f"{name}, {rows:,} rows / {fastest}", taken, min(theirs), 0.5)
        print(
            "  largest gap in a coefficient:",
            ", ".join(f"{key} {np.abs(found[key] - found['recipe']).max():.0e}" for key in peers),
        )
        large, small = simulated(name, 1_000_000), simulated(name, 100_000)
        line(
            "  1,000,000 rows / 100,000",
            *side_by_side(
                lambda ours=ours, rows=large: ours(rows),
                lambda ours=ours, rows=small: ours(rows),
                turns=3,
                warm=False,
            ),
            12,
        )
        tracemalloc.start()
        ours(large)
        print(
            "  peak memory, data included: "
            f"{1 + tracemalloc.get_traced_memory()[1] / large.x.nbytes:.2f}x the data, target 3x"
        )
        tracemalloc.stop()


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main()
