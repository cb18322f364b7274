"""Typical and degenerate batches for any signature."""

import numpy as np

from recipe.formula.kernels import Array
from recipe.targets.structures import COLUMNS, Batch, Shape, Signature, is_log_probability


def one_hot(classes: Array, size: int) -> Array:
    return np.asarray(np.asarray(classes)[..., None] == np.arange(size), float)


def rows_in(batch: Batch) -> int:
    return len(next(iter(batch.values())))


def complete(signature: Signature, rows: int, given: Batch) -> Batch:
    """A whole batch: what is given and the signature takes, neutral data, and zeros for the rest."""
    batch = {}
    for name, shape in (signature.free | signature.data).items():
        value = np.asarray(given.get(name, COLUMNS[name].neutral if name in COLUMNS else 0), float)
        if value.ndim:
            value = value.reshape(value.shape + (1,) * (len(shape) + 1 - value.ndim))
        batch[name] = np.empty((rows, *shape), bool if name == "mask" else float)
        batch[name][...] = value
    if signature.target == "real" and "cutoff" in batch:  # No label lies below its own cutoff.
        batch["cutoff"] = np.where(batch["cutoff"] > batch["y"], batch["y"] - 1, batch["cutoff"])
    return batch


def _boxes(rng: np.random.Generator, rows: int) -> Array:
    corner = rng.uniform(0, 1, (rows, 2))
    return np.hstack([corner, corner + rng.uniform(1, 3, (rows, 2))])


def _labels(signature: Signature, rng: np.random.Generator, shape: Shape) -> Array:
    size, form = signature.size, signature.form
    match signature.target:
        case "real" | "point_set":
            return rng.normal(0, 2, shape)
        case "positive":
            return 0.1 + rng.lognormal(0, 0.8, shape)
        case "nonnegative":
            return rng.lognormal(0, 0.8, shape) * (rng.random(shape) < 0.7)
        case "count":
            return rng.poisson(2, shape) + ("cutoff" in signature.data)
        case "fraction":
            return rng.uniform(0.05, 0.95, shape)
        case "angle":
            return rng.uniform(-np.pi, np.pi, shape)
        case "duration":
            return rng.integers(1, size + 1, shape)
        case "multiclass" | "ordinal" if len(shape) > 1:
            return rng.dirichlet(np.ones(size), shape[0])
        case "multiclass" | "ordinal":
            return rng.permutation(np.arange(shape[0]) % size)
        case "ranking":
            return rng.integers(0, 4, shape)
        case "sequence":
            return rng.integers(form == "unaligned", size, shape)
        case "box":
            return _boxes(rng, shape[0])
    if form == "scored":
        return rng.normal(0, 1, shape)
    kinds = {"candidates": size, "classes": min(size, 3)}.get(form, 2)
    return rng.permutation(np.arange(np.prod(shape)) % kinds).reshape(shape)


def sample(signature: Signature, rows: int, seed: int = 0) -> Batch:
    """An ordinary batch: valid labels, unrelated outputs, some padding and some censoring."""
    rng = np.random.default_rng(seed)
    batch: Batch = {}
    for name, shape in signature.free.items():
        batch[name] = rng.normal(0, 1.5, (rows if name in signature.outputs else 1, *shape))
        if is_log_probability(name):
            batch[name] = -1 - np.abs(batch[name])
    if signature.target == "box":
        batch[signature.first] = _boxes(rng, rows)
    for name, shape in signature.data.items():
        if name == "y":
            batch[name] = _labels(signature, rng, (rows, *shape))
        elif name == "mask" and shape:
            batch[name] = np.arange(shape[0]) < shape[0] - np.arange(rows)[:, None] % max(shape[0] // 2, 1)
        elif name in ("mask", "event"):
            batch[name] = np.arange(rows) % 3 < 2
        else:
            values = rng.uniform(COLUMNS[name].low, COLUMNS[name].high, (rows, *shape))
            batch[name] = values.round() if name == "trials" or name.endswith("length") else values
    return complete(signature, rows, batch)


def degenerate(signature: Signature, rows: int = 4) -> dict[str, Batch]:
    """The batches on which losses tend to divide by zero, by description."""
    base = sample(signature, rows, seed=1)
    structure = signature.structure

    def filled(**values: float) -> Batch:
        return base | {name: np.full_like(base[name], value) for name, value in values.items()}

    alike = {name: -1.0 if is_log_probability(name) else 1.0 for name in signature.outputs}
    cases = {
        "all outputs zero": filled(**dict.fromkeys(signature.free, 0.0)),
        "all outputs identical": filled(**alike),
    }
    if "y" in base:
        soft = signature.family == "classes" and signature.data["y"]
        lowest = 1.0 if structure.open_below or "cutoff" in base else 0.0
        tied = base | {"y": one_hot(np.zeros(rows), signature.size)} if soft else filled(y=lowest)
        cases["all labels the same"] = tied
        cases["all labels and outputs tied"] = cases["all outputs zero"] | {"y": tied["y"]}
        if structure.high == 1:
            cases["all labels 1"] = filled(y=1.0)
        if (
            signature.family in ("number", "shape")
            and signature.data["y"] == signature.outputs[signature.first]
        ):
            cases["an exact fit"] = base | {signature.first: base["y"]}
    if "mask" in base:
        cases["an empty mask"] = filled(mask=0, y=0) if signature.form == "unaligned" else filled(mask=0)
    if "event" in base:
        cases["no events"] = filled(event=0)
    if signature.target == "ordinal" and signature.learned:
        cases["collapsing thresholds"] = filled(**dict.fromkeys(signature.learned, -50.0))
    return cases
