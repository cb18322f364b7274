"""The numpy evaluator: a loss's value, exact gradient and prediction on a batch."""

from collections.abc import Mapping
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np

from recipe.formula.derive import gradient
from recipe.formula.evaluate import Tape, shared_inputs
from recipe.formula.graph import Node
from recipe.formula.kernels import Array
from recipe.loss.definition import ROWS, ROWS_ON_A_GRID, Loss
from recipe.targets.samples import rows_in
from recipe.targets.signature import Batch


def _spread(array: Array, shape: tuple[int, ...]) -> Array:
    return array if array.shape == shape else np.broadcast_to(array, shape)


class Evaluator:
    """Runs a loss. Every array in a batch, learned parameters included, has one row per example."""

    has_value = True
    has_gradient = True

    def __init__(self, loss: Loss) -> None:
        self.loss = loss
        self.name = loss.name
        self.signature = loss.signature
        self._params = shared_inputs(loss.params)[1]

    def with_params(self, params: Mapping[str, Any]) -> "Evaluator":
        """The same graphs with other numbers in the parameters, which is far quicker than building anew."""
        _ = self._value, self._both
        other = copy(self)
        other._params = self._params | {name: np.asarray(value, float) for name, value in params.items()}
        return other

    @cached_property
    def slopes(self) -> list[Node]:
        """The gradient's graph for each output and learned parameter."""
        return gradient(self.loss.graph.value, [self.loss.inputs[name] for name in self.signature.free])

    @cached_property
    def _value(self) -> Tape:
        return Tape([self.loss.graph.value])

    @cached_property
    def _gradient(self) -> Tape:
        return Tape(self.slopes)

    @cached_property
    def _both(self) -> Tape:
        return Tape([self.loss.graph.value, *self.slopes])

    @cached_property
    def _predict(self) -> Tape:
        return Tape([self.loss.prediction[0]])

    @cached_property
    def _count(self) -> Tape:
        return Tape([self.loss.graph.count])

    def bind(self, batch: Batch) -> dict[str, Any]:
        """What a tape over this loss's inputs needs to run on `batch`."""
        return {**self._params, **batch, str(ROWS.detail): np.zeros(rows_in(batch))}

    def _named(self, batch: Batch, slopes: list[Array]) -> Batch:
        return {
            name: _spread(g, batch[name].shape) for name, g in zip(self.signature.free, slopes, strict=True)
        }

    def value(self, batch: Batch, dtype: Any = np.float64, held_at: Batch | None = None) -> Array:
        """Each example's loss. With `held_at`, ranks and stopped gradients keep their values there."""
        return self._value(self.bind(batch), dtype, held_at and self.bind(held_at))[0]

    def gradient(self, batch: Batch, dtype: Any = np.float64) -> Batch:
        """The gradient of the summed loss."""
        return self._named(batch, self._gradient(self.bind(batch), dtype))

    def value_and_gradient(self, batch: Batch, dtype: Any = np.float64) -> tuple[Array, Batch]:
        value, *slopes = self._both(self.bind(batch), dtype)
        return value, self._named(batch, slopes)

    def count(self, batch: Batch) -> Array:
        """Each example's share of the denominator."""
        return _spread(self._count(self.bind(batch))[0], (rows_in(batch),))

    def mean(self, batch: Batch) -> float:
        return float(self.value(batch).sum() / max(self.count(batch).sum(), 1))

    def predict(self, batch: Batch) -> Array:
        """The final prediction, after the link, any correction and any decision rule."""
        members = batch[self.signature.first].shape[1] if self.loss.is_grouped else 1
        step = max(ROWS_ON_A_GRID // members, 1)
        if self.loss.predicts_on_a_grid and rows_in(batch) > step:
            starts = range(0, rows_in(batch), step)
            pieces = ({name: each[at : at + step] for name, each in batch.items()} for at in starts)
            return np.concatenate(list(map(self.predict, pieces)))
        [prediction] = self._predict(self.bind(batch))
        return _spread(prediction, (rows_in(batch), *prediction.shape[1:]))

    def log_density(self, batch: Batch) -> Array | None:
        """The predicted log-probability of each `y`, or None if the loss predicts no distribution."""
        if self.loss.density is None:
            return None
        return Tape([self.loss.build(self.loss.density)[0]])(self.bind(batch))[0]
