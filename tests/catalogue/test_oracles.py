"""Values and gradients against other implementations. `tests/audit/test_libraries.py` holds more.

Each line's arithmetic records the convention by which the library differs.
"""

import jax
import jax.numpy as jnp
import mpmath as mp
import numpy as np
import optax
import pytest
import rax
import torch
import torch.nn.functional as F
from scipy import spatial, special, stats
from sklearn import metrics
from sklearn._loss import loss as sk

from recipe import api
from recipe.targets.samples import complete, sample

jax.config.update("jax_enable_x64", True)
L = optax.losses


def drawn(name, target=None, **params):
    loss = api.evaluator(name, target, **params)
    return loss, sample(loss.signature, 12, seed=3)


@pytest.mark.parametrize(
    ("name", "params", "theirs", "factor"),
    [
        ("squared_error", {}, sk.HalfSquaredError(), 2),
        ("absolute_error", {}, sk.AbsoluteError(), 1),
        ("pinball", {"level": 0.8}, sk.PinballLoss(quantile=0.8), 1),
        ("huber", {"delta": 1.5}, sk.HuberLoss(delta=1.5), 1),
        ("poisson", {}, sk.HalfPoissonLoss(), 1),
        ("gamma", {}, sk.HalfGammaLoss(), 1),
        ("tweedie", {"power": 1.3}, sk.HalfTweedieLoss(power=1.3), 1),
        ("binary_cross_entropy", {}, sk.HalfBinomialLoss(), 1),
        ("cross_entropy", {}, sk.HalfMultinomialLoss(n_classes=4), 1),
        ("exponential", {}, sk.ExponentialLoss(), 1),
    ],
)
def test_scikit_learns_losses(name, params, theirs, factor):
    loss, batch = drawn(name, **params)
    value, gradient = loss.value_and_gradient(batch)
    assert value == pytest.approx(factor * theirs.loss(batch["y"], batch["z"]))
    assert gradient["z"] == pytest.approx(factor * theirs.gradient(batch["y"], batch["z"]))


@pytest.mark.parametrize(
    ("name", "target", "theirs"),
    [
        ("brier", "binary", lambda y, z: 2 * metrics.brier_score_loss(y, 1 / (1 + np.exp(-z)))),
        (
            "brier",
            "multiclass",
            lambda y, z: metrics.brier_score_loss(y, np.exp(z) / np.exp(z).sum(1, keepdims=True)),
        ),
        ("mape", "positive", metrics.mean_absolute_percentage_error),
        ("squared_log_error", "count", lambda y, z: metrics.mean_squared_log_error(y, np.expm1(z))),
        ("rmse", "real", metrics.root_mean_squared_error),
        ("hinge", "binary", metrics.hinge_loss),
        ("multiclass_hinge", "multiclass", metrics.hinge_loss),
        ("zero_one", "binary", lambda y, z: metrics.zero_one_loss(y, z > 0)),
    ],
)
def test_scikit_learns_metrics(name, target, theirs):
    loss, batch = drawn(name, target)
    assert loss.mean(batch) == pytest.approx(theirs(batch["y"], batch["z"]))


@pytest.mark.parametrize("target", ["positive", "duration", "nonnegative", "count", "fraction"])
@pytest.mark.parametrize(
    ("name", "theirs"),
    [("msle", metrics.mean_squared_log_error), ("rmsle", metrics.root_mean_squared_log_error)],
)
def test_the_logarithmic_errors_add_one_on_every_target(name, theirs, target):
    loss, batch = drawn(name, target)
    assert loss.mean(batch) == pytest.approx(theirs(batch["y"], loss.predict(batch)))


def test_squared_log_error_adds_nothing_above_zero():
    loss, batch = drawn("squared_log_error", "positive")
    logs = np.log(batch["y"]), np.log(loss.predict(batch))
    assert loss.mean(batch) == pytest.approx(metrics.mean_squared_error(*logs))


@pytest.mark.parametrize(("family", "power"), [("poisson", 1), ("tweedie", 1.5), ("gamma", 2)])
def test_a_deviance_is_twice_the_loss_above_that_of_an_exact_fit(family, power):
    loss, batch = drawn(f"{family}_deviance", "positive")
    excess = loss.mean(batch) - loss.mean(batch | {"z": np.log(batch["y"])})
    deviance = metrics.mean_tweedie_deviance(batch["y"], loss.predict(batch), power=power)
    assert 2 * excess == pytest.approx(deviance)


def test_jensen_shannon_is_the_square_of_scipys_distance():
    loss, batch = drawn("jensen_shannon")
    student, teacher = (special.softmax(batch[name], axis=1) for name in ("z", "teacher"))
    assert loss.value(batch) == pytest.approx(spatial.distance.jensenshannon(student, teacher, axis=1) ** 2)


def test_cvar_at_its_best_threshold_is_the_mean_of_the_worst_misses():
    loss, batch = drawn("cvar", worst_share=0.25)
    misses = np.sort(np.abs(batch["y"] - batch["z"]))
    tried = [loss.mean(batch | {"threshold": np.full(12, each)}) for each in misses]
    assert min(tried) == pytest.approx(misses[-3:].mean())


def assert_same(loss, batch, total, slopes):
    values, gradient = loss.value_and_gradient(batch)
    assert values.sum() == pytest.approx(float(total), rel=1e-5)
    for name, slope in zip(loss.signature.outputs, slopes, strict=True):
        np.testing.assert_allclose(gradient[name], slope, 1e-4, 1e-5)


def asymmetric(z, y):
    """As the paper has it, but averaged over the four tags."""
    chance = torch.where(y == 1, z.sigmoid(), (1.05 - z.sigmoid()).clamp(max=1))
    return -((1 - chance) ** (4 - 3 * y) * chance.log()).sum() / 4


def torch_ctc(z, y, mask):
    return F.ctc_loss(
        z.log_softmax(-1).transpose(0, 1), y.long(), mask.sum(1), (y > 0).sum(1), reduction="sum"
    )


@pytest.mark.parametrize(
    ("name", "params", "theirs"),
    [
        (
            "gaussian_nll",
            {},
            lambda z, log_scale, y: F.gaussian_nll_loss(z, y, (2 * log_scale).exp(), reduction="sum"),
        ),
        ("rmse", {}, lambda z, y: 12 * F.mse_loss(z, y).sqrt()),
        ("rmsle", {}, lambda z, y: 12 * F.mse_loss(z, y.log1p()).sqrt()),
        ("smooth_l1", {"beta": 2.5}, lambda z, y: F.smooth_l1_loss(z, y, beta=2.5, reduction="sum")),
        ("logistic", {}, lambda z, y: F.soft_margin_loss(z, 2 * y - 1, reduction="sum")),
        ("multiclass_hinge_sum", {}, lambda z, y: 4 * F.multi_margin_loss(z, y.long(), reduction="sum")),
        ("ctc", {}, torch_ctc),
        ("asymmetric_focal", {}, asymmetric),
        (
            "quantile_huber",
            {"level": 0.8, "delta": 1.5},
            lambda z, y: (
                (0.8 - 1.0 * (y < z)).abs() * F.smooth_l1_loss(z, y, beta=1.5, reduction="none")
            ).sum(),
        ),
        (
            "next_token+label_smoothing",
            {},
            lambda z, y, mask: F.cross_entropy(z[mask], y[mask].long(), reduction="sum", label_smoothing=0.1),
        ),
        ("next_token", {}, lambda z, y, mask: F.cross_entropy(z[mask], y[mask].long(), reduction="sum")),
        ("cosine", {}, lambda left, right, y: ((F.cosine_similarity(left, right) - y) ** 2).sum()),
        (
            "distillation",
            {"temperature": 3},
            lambda z, teacher: (
                9 * F.kl_div((z / 3).log_softmax(1), (teacher / 3).softmax(1), reduction="sum")
            ),
        ),
        (
            "in_batch_infonce",
            {},
            lambda anchor, positive: F.cross_entropy(
                20 * F.normalize(anchor) @ F.normalize(positive).T, torch.arange(12), reduction="sum"
            ),
        ),
    ],
)
def test_torch(name, params, theirs):
    loss, batch = drawn(name, **params)
    given = {
        key: torch.tensor(value, requires_grad=key in loss.signature.outputs) for key, value in batch.items()
    }
    total = theirs(**given)
    assert_same(
        loss, batch, total.item(), torch.autograd.grad(total, [given[key] for key in loss.signature.outputs])
    )


def ranked(function, z, y, mask, **options):
    return function(z, y, where=mask, reduce_fn=jnp.sum, **options)


@pytest.mark.parametrize(
    ("name", "theirs"),
    [
        ("kl_divergence", lambda z, y: L.kl_divergence(jax.nn.log_softmax(z), y)),
        ("sparsemax", lambda z, y: L.multiclass_sparsemax_loss(z, y.astype(int))),
        ("ctc", lambda z, y, mask: L.ctc_loss(z, 1.0 - mask, y.astype(int), 1.0 * (y == 0))),
        (
            "triplet",
            lambda anchor, positive, negative: L.triplet_margin_loss(anchor, positive, negative, eps=0),
        ),
        # optax adds its smoothing to half of each sum.
        ("dice", lambda z, y: L.binary_dice_loss(z, y, smooth=0.5)),
        ("tversky", lambda z, y: L.dice_loss(z[..., None], y[..., None], smooth=0.5, alpha=0.3, beta=0.7)),
        (
            "approx_ndcg",
            lambda z, y, mask: -ranked(rax.ndcg_metric, z, y, mask, rank_fn=rax.utils.approx_ranks),
        ),
        # rax multiplies each pair's weight by the length of the list.
        (
            "lambdarank",
            lambda z, y, mask: ranked(
                rax.pairwise_logistic_loss,
                z,
                y,
                mask,
                lambdaweight_fn=lambda *args, **options: (
                    rax.dcg_lambdaweight(*args, **options, normalize=True) / 4
                ),
            ),
        ),
    ],
)
def test_optax_and_rax(name, theirs):
    loss, batch = drawn(name)
    if name == "ctc":
        batch["mask"][:] = True
    names = list(loss.signature.outputs)
    total, slopes = jax.value_and_grad(
        lambda free: theirs(**batch | dict(zip(names, free, strict=True))).sum()
    )([jnp.asarray(batch[key]) for key in names])
    assert_same(loss, batch, total, slopes)


def soft(x):
    return np.logaddexp(0, x)


@pytest.mark.parametrize(
    ("name", "target", "theirs"),
    [
        ("gaussian_nll", "real", lambda y, z, s: stats.norm.logpdf(y, z, np.exp(s))),
        ("logistic_nll", "real", lambda y, z, s: stats.logistic.logpdf(y, z, np.exp(s))),
        ("student_t", "real", lambda y, z, s: stats.t.logpdf(y, 4, z, np.exp(s))),
        ("lognormal", "positive", lambda y, z, s: stats.lognorm.logpdf(y, np.exp(s), 0, np.exp(z))),
        ("weibull", "positive", lambda y, z, s: stats.weibull_min.logpdf(y, np.exp(s), 0, np.exp(z))),
        ("aft", "positive", lambda y, z, s: stats.fisk.logpdf(y, np.exp(-s), 0, np.exp(z))),
        ("von_mises", "angle", lambda y, z, k: stats.vonmises.logpdf(y, soft(k), z)),
        ("poisson", "count", lambda y, z: stats.poisson.logpmf(y, np.exp(z))),
        (
            "negative_binomial",
            "count",
            lambda y, z, d: stats.nbinom.logpmf(
                y, 1 / (soft(d) + 1e-3), 1 / (1 + (soft(d) + 1e-3) * np.exp(z))
            ),
        ),
        (
            "beta",
            "fraction",
            lambda y, z, p: stats.beta.logpdf(
                y, (soft(p) + 1e-3) / (1 + np.exp(-z)), (soft(p) + 1e-3) / (1 + np.exp(z))
            ),
        ),
    ],
)
def test_scipys_densities(name, target, theirs):
    loss, batch = drawn(name, target)
    assert loss.log_density(batch) == pytest.approx(
        theirs(batch["y"], *(batch[key] for key in loss.signature.outputs))
    )


def sigmoid(x):
    return 1 / (1 + mp.exp(-x))


def ordinal(z):
    thresholds = [k * mp.log(2) for k in range(4)]
    return -mp.log(sigmoid(thresholds[2] - z) - sigmoid(thresholds[1] - z))


TEXTBOOK = [
    ("binary_cross_entropy", {"y": 1}, lambda z: -mp.log(sigmoid(z))),
    ("brier", {"y": 0}, lambda z: 2 * sigmoid(z) ** 2),
    ("focal", {"y": 0}, lambda z: -(sigmoid(z) ** 2) * mp.log(1 - sigmoid(z))),
    (
        "binary_cross_entropy+forward_correction",
        {"y": 1},
        lambda z: -mp.log(0.9 * sigmoid(z) + 0.1 * sigmoid(-z)),
    ),
    ("log_cosh", {"y": 0}, lambda z: mp.log(mp.cosh(z))),
    ("pseudo_huber", {"y": 0}, lambda z: mp.sqrt(1 + z**2) - 1),
    ("cauchy", {"y": 0}, lambda z: mp.log(1 + z**2) / 2),
    ("cumulative_link", {"y": 2}, ordinal),
    ("gaussian_nll+right_censored", {"y": 0, "event": 0}, lambda z: -mp.log(mp.ncdf(z))),
    (
        "poisson+right_censored",
        {"y": 200, "event": 0},
        lambda z: -mp.log(mp.gammainc(200, 0, mp.exp(min(z, 20)), regularized=True)),
    ),
    ("tweedie", {"y": 0}, lambda z: 2 * mp.exp(z / 2)),
    ("reward_model", {}, lambda z: -mp.log(sigmoid(z))),
    ("dpo", {"ref_chosen": 0, "ref_rejected": 0}, lambda z: -mp.log(sigmoid(z / 10))),
]


@pytest.mark.parametrize(("name", "row", "textbook"), TEXTBOOK, ids=[name for name, _, _ in TEXTBOOK])
@pytest.mark.parametrize("z", [-700, -40, -1e-4, 3, 40, 700])
def test_mpmath_at_the_extremes(name, row, textbook, z):
    loss = api.evaluator(name, "binary" if name == "brier" else None)
    value, gradient = loss.value_and_gradient(complete(loss.signature, 1, row | {loss.signature.first: z}))
    with mp.workdps(400):
        step = mp.mpf(10) ** -40
        exact, slope = textbook(mp.mpf(z)), (textbook(z + step) - textbook(z - step)) / (2 * step)
    assert value[0] == pytest.approx(float(exact), rel=1e-9, abs=1e-13)
    assert gradient[loss.signature.first][0] == pytest.approx(float(slope), rel=1e-9, abs=1e-13)
