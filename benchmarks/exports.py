"""Exported code, against each framework's own loss or careful hand-written code.

python benchmarks/exports.py
"""

import types
from functools import partial

import jax
import lightgbm as lgb
import numpy as np
import optax
import torch
import torch.nn.functional as F
import xgboost as xgb
from timing import line, side_by_side

from recipe import api
from recipe.catalogue.natives import natives
from recipe.targets.samples import sample


def exported(name: str, to: str, **params: float) -> types.ModuleType:
    module = types.ModuleType(name)
    exec(api.export(name, to, params), module.__dict__)
    return module


def pinball(z, y):
    r = y - z
    return torch.maximum(0.5 * r, -0.5 * r).mean()


def focal(z, y):
    m = (2 * y - 1) * z
    return (torch.exp(2 * F.logsigmoid(-m)) * -F.logsigmoid(m)).mean()


def tweedie(z, y):
    return (torch.exp(0.5 * z) / 0.5 + y * torch.exp(torch.where(y == 0, 0.0, -0.5 * z)) / 0.5).mean()


def gaussian(z, log_scale, y):
    return (((y - z) * torch.exp(-log_scale.clamp(min=-87))) ** 2 / 2 + log_scale).mean()


TORCH = {
    "squared_error": (F.mse_loss, 1.3),
    "huber": (F.huber_loss, 1.3),
    "poisson": (F.poisson_nll_loss, 1.3),
    "binary_cross_entropy": (F.binary_cross_entropy_with_logits, 1.3),
    "cross_entropy": (F.cross_entropy, 1.3),
    "pinball": (pinball, 1.1),
    "focal": (focal, 1.1),
    "tweedie": (tweedie, 1.1),
    "gaussian_nll": (gaussian, 1.1),
}
JAX = {
    "huber": optax.losses.huber_loss,
    "binary_cross_entropy": optax.losses.sigmoid_binary_cross_entropy,
    "cross_entropy": optax.losses.softmax_cross_entropy_with_integer_labels,
}


def arrays(name: str, rows: int) -> list[np.ndarray]:
    batch = sample(api.evaluator(name).signature, rows)
    return [
        value if key == "mask" else value.astype(int if (key, name) == ("y", "cross_entropy") else "float32")
        for key, value in batch.items()
    ]


def torch_step(function, given, outputs: int):
    tensors = [torch.tensor(each, requires_grad=place < outputs) for place, each in enumerate(given)]
    return lambda: torch.autograd.grad(function(*tensors), tensors[:outputs])


def jax_step(function, given):
    step, placed = jax.jit(jax.value_and_grad(lambda *args: function(*args).mean())), jax.device_put(given)
    return lambda: jax.block_until_ready(step(*placed))


def frameworks() -> None:
    for rows, repeats in ((256, 300), (1_000_000, 3)):
        for name, (theirs, target) in TORCH.items():
            steps = (
                torch_step(f, arrays(name, rows), 1 + (name == "gaussian_nll"))
                for f in (exported(name, "torch").loss, theirs)
            )
            line(f"torch {name}, {rows:,} rows", *side_by_side(*steps, turns=15, repeats=repeats), target)
        for name, theirs in JAX.items():
            steps = (jax_step(f, arrays(name, rows)) for f in (exported(name, "jax").loss, theirs))
            line(f"jax {name}, {rows:,} rows", *side_by_side(*steps, turns=15, repeats=repeats), 1.3)


def boosting() -> None:
    rng = np.random.default_rng(0)
    for rows, repeats in ((256, 20), (1_000_000, 2)):
        x = rng.normal(size=(rows, 20)).astype("float32")
        y = rng.poisson(np.exp(0.5 * x[:, 0])).astype(float)
        for name, params in (("poisson", {}), ("tweedie", {}), ("pinball", {"level": 0.9})):
            built_in = natives(api.evaluator(name, **params).loss)
            module = exported(name, "xgboost", **params)
            start = module.starting_score(y)
            ours, theirs = module.dataset(x, y, start), xgb.DMatrix(x, y)
            boosters = (
                xgb.Booster(module.settings(ours, start), [ours]),
                xgb.Booster(built_in["xgboost"], [theirs]),
            )
            rounds = (
                partial(boosters[0].update, ours, 0, module.objective),
                partial(boosters[1].update, theirs, 0),
            )
            line(
                f"xgboost round, {name}, {rows:,} rows",
                *side_by_side(*rounds, turns=9, repeats=repeats),
                1.25,
            )
            module, quiet = exported(name, "lightgbm", **params), {"verbose": -1}
            ours = module.dataset(x, y, start, params=quiet)
            boosters = (
                lgb.Booster(module.settings(ours, start) | quiet | {"objective": "none"}, ours),
                lgb.Booster(built_in["lightgbm"] | quiet, lgb.Dataset(x, y, params=quiet)),
            )
            rounds = partial(boosters[0].update, fobj=module.objective), boosters[1].update
            line(
                f"lightgbm round, {name}, {rows:,} rows",
                *side_by_side(*rounds, turns=9, repeats=repeats),
                1.25,
            )


def scaling() -> None:
    """Ten times the items cost about 12 times as much at n log n, and 100 times at n squared."""
    for name in ("listmle", "cox"):
        steps = []
        for size in (1_000_000, 100_000):
            shape = (1, size) if name == "listmle" else (size,)
            given = [np.random.default_rng(seed).random(shape, "float32") for seed in (0, 1)] + [
                np.ones(shape, "float32")
            ] * (name == "cox")
            steps.append(torch_step(exported(name, "torch").loss, given, 1))
        line(f"torch {name}, 1,000,000 items / 100,000", *side_by_side(*steps), 20)


if __name__ == "__main__":
    frameworks()
    boosting()
    scaling()
