"""What is recorded of a population of numbers: censored, truncated, down-sampled, or exactly as it is."""

import numpy as np

from recipe.checks.expectations import Expectations
from recipe.formula.kernels import Array
from recipe.targets.populations import Population
from recipe.targets.structures import Batch

Rows = tuple[Batch, Array]
HOW = {
    "lower_bound": "some known only as at least a cap",
    "upper_bound": "some known only as at most a limit",
    "interval": "known only by their range",
    "truncated": "with the smallest 30% never recorded",
    "downsampled": "with only a sample of the zeros kept",
    "error_bar": "some with an error bar and some exact",
}


def stacked(parts: list[Rows]) -> Rows:
    data = {
        name: np.concatenate([np.broadcast_to(batch[name], len(weights)) for batch, weights in parts])
        for name in parts[0][0]
    }
    return data, np.concatenate([weights for _, weights in parts])


def _censored(population: Population, above: bool, whole: bool, in_periods: bool) -> Rows:
    """Three groups of rows, cut off at different levels. One is hardly cut off at all."""
    atoms, weights = population.atoms, population.weights
    parts: list[Rows] = []
    for share, level in ((0.4, 0.3), (0.4, 0.75), (0.2, 0.9999)):
        cap = population.edge(level if above else 1 - level)
        if above and level > 0.99:
            cap = 2 * np.abs(atoms).max()
        hidden = atoms > cap if above else atoms < cap
        # A count that reaches its cap is censored there. A lifetime censored in a period outlived it.
        cap = float(np.floor(cap) if in_periods else np.ceil(cap) if whole else cap)
        parts.append(
            ({"y": atoms[~hidden], "event": np.ones(1), "cap": np.array(cap)}, share * weights[~hidden])
        )
        parts.append(
            (
                {"y": np.array(cap), "event": np.zeros(1), "cap": np.array(cap)},
                share * weights[hidden].sum(keepdims=True),
            )
        )
    return stacked(parts)


def observe(population: Population, expected: Expectations, whole: bool, in_periods: bool) -> Rows:
    atoms, weights = population.atoms, population.weights
    match expected.observed:
        case "lower_bound" | "upper_bound":
            return _censored(population, expected.observed == "lower_bound", whole, in_periods)
        case "interval":
            edges = np.unique([atoms[0], *map(population.edge, (0.1, 0.3, 0.5, 0.75, 0.93)), atoms[-1]])
            return {"y": edges[:-1], "width": np.diff(edges)}, np.histogram(atoms, edges, weights=weights)[0]
        case "truncated":
            cutoff = np.ceil(population.edge(0.3)) if whole else population.edge(0.3)
            return {"y": atoms, "cutoff": np.array(cutoff)}, weights * (atoms >= cutoff)
        case "downsampled":
            return {"y": atoms}, weights * np.where(atoms == 0, expected.keep_rate, 1)
        case "error_bar":
            return stacked([({"y": atoms, "label_variance": np.array(v)}, weights) for v in (0.0, 4.0)])
    return {"y": atoms}, weights
