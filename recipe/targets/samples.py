"""Typical and degenerate batches for any signature."""

import numpy as np

from recipe.formula.kernels import Array
from recipe.targets.columns import COLUMNS
from recipe.targets.signature import Batch, Layout, Signature, is_log_probability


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
    if signature.target.low < 0 and "cutoff" in batch:  # No label lies below its own cutoff.
        batch["cutoff"] = np.where(batch["cutoff"] > batch["y"], batch["y"] - 1, batch["cutoff"])
    return batch


def sample(signature: Signature, rows: int, seed: int = 0) -> Batch:
    """An ordinary batch: valid labels, unrelated outputs, some padding and some censoring."""
    rng = np.random.default_rng(seed)
    batch: Batch = {}
    for name, shape in signature.free.items():
        batch[name] = signature.target.outputs(
            signature, rng, (rows if name in signature.outputs else 1, *shape)
        )
        if is_log_probability(name):
            batch[name] = -1 - np.abs(batch[name])
    for name, shape in signature.data.items():
        if name == "y":
            batch[name] = signature.target.labels(signature, rng, (rows, *shape))
        elif name == "mask" and shape:
            batch[name] = np.arange(shape[0]) < shape[0] - np.arange(rows)[:, None] % max(shape[0] // 2, 1)
        elif name in ("mask", "event"):
            batch[name] = np.arange(rows) % 3 < 2
        elif name == "treated":
            batch[name] = rng.integers(2, size=rows)
        else:
            values = rng.uniform(COLUMNS[name].low, COLUMNS[name].high, (rows, *shape))
            batch[name] = values.round() if name == "trials" or name.endswith("length") else values
    return complete(signature, rows, batch)


def degenerate(signature: Signature, rows: int = 4) -> dict[str, Batch]:
    """The batches on which losses tend to divide by zero, by description."""
    base = sample(signature, rows, seed=1)
    target = signature.target

    def filled(**values: float) -> Batch:
        return base | {name: np.full_like(base[name], value) for name, value in values.items()}

    alike = {name: -1.0 if is_log_probability(name) else 1.0 for name in signature.outputs}
    cases = {
        "all outputs zero": filled(**dict.fromkeys(signature.free, 0.0)),
        "all outputs identical": filled(**alike),
    }
    if "y" in base:
        soft = target.many_classes and signature.data["y"]
        lowest = 1.0 if target.open_below or "cutoff" in base else 0.0
        tied = base | {"y": one_hot(np.zeros(rows), signature.size)} if soft else filled(y=lowest)
        cases["all labels the same"] = tied
        cases["all labels and outputs tied"] = cases["all outputs zero"] | {"y": tied["y"]}
        if target.high == 1:
            cases["all labels 1"] = filled(y=1.0)
        if (target.is_number or target.is_geometry) and signature.data["y"] == signature.outputs[
            signature.first
        ]:
            cases["an exact fit"] = base | {signature.first: base["y"]}
    if "mask" in base:
        cases["an empty mask"] = (
            filled(mask=0, y=0) if signature.layout is Layout.UNALIGNED else filled(mask=0)
        )
    if "event" in base:
        cases["no events"] = filled(event=0)
    if target.ordered and signature.learned:
        cases["collapsing thresholds"] = filled(**dict.fromkeys(signature.learned, -50.0))
    return cases
