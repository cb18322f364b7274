"""Call a function with its own framework's arrays, and differentiate it with its own autodiff."""

import copy
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Any

import numpy as np

from recipe.formula.kernels import Array


@dataclass(frozen=True)
class Called:
    output: Array
    slopes: list[Array] | None  # For each moving argument. None where nothing differentiates.
    hessian: Array | None = None
    changed: tuple[int, ...] = ()  # The arguments that the function wrote to.


Function = Callable[..., Any]  # Takes the flat list of arguments.


def _is_float(value: Any) -> bool:
    return isinstance(value, np.ndarray) and value.dtype.kind == "f"


def _changed(before: list[Any], after: list[Any]) -> tuple[int, ...]:
    pairs = enumerate(zip(before, after, strict=True))
    return tuple(
        i for i, (a, b) in pairs if isinstance(a, np.ndarray) and not np.array_equal(a, b, equal_nan=True)
    )


class Numpy:
    """A function that returns two arrays is a boosting objective: a gradient and a Hessian."""

    name = "numpy"
    constructor = "np.array({values}, '{dtype}')"

    def __init__(self, function: Function) -> None:
        self.function = function

    def __call__(self, args: list[Any], moving: list[int], dtype: str, upstream: Array | None) -> Called:
        before = [arg.astype(dtype) if _is_float(arg) else arg for arg in args]
        given = copy.deepcopy(before)
        result = self.function(given)
        if isinstance(result, tuple | list) and len(result) == 2:
            grad, hess = (np.asarray(each, float).reshape(args[moving[0]].shape) for each in result)
            return Called(np.zeros(len(grad)), [grad], hess, _changed(before, given))
        output = np.asarray(result.numpy() if hasattr(result, "numpy") else result)
        if output.dtype.kind not in "fiub":
            raise TypeError(f"it returned {type(result).__name__}, not a number or an array")
        return Called(output, None, changed=_changed(before, given))


class Torch(Numpy):
    name = "torch"
    constructor = "torch.tensor({values}, dtype=torch.{dtype})"

    def __call__(self, args: list[Any], moving: list[int], dtype: str, upstream: Array | None) -> Called:
        torch = import_module("torch")
        kind = getattr(torch, dtype)
        tensors = [
            torch.tensor(a, dtype=kind if _is_float(a) else None) if isinstance(a, np.ndarray) else a
            for a in args
        ]
        leaves = [tensors[i].requires_grad_() for i in moving]
        given = [each.clone() if isinstance(each, torch.Tensor) else each for each in tensors]
        with torch.enable_grad():
            output = self.function(given)
        if not isinstance(output, torch.Tensor):
            raise TypeError(f"it returned {type(output).__name__}, not a tensor")
        slopes = [torch.zeros_like(leaf) for leaf in leaves]
        if output.requires_grad:
            weights = (
                torch.ones_like(output) if upstream is None else torch.tensor(upstream, dtype=output.dtype)
            )
            with torch.enable_grad():
                slopes = torch.autograd.grad((output * weights).sum(), leaves, materialize_grads=True)
        written = [i for i, each in enumerate(given) if isinstance(each, torch.Tensor) and each._version]
        changed = tuple(i for i in written if not torch.equal(given[i].nan_to_num(), tensors[i].nan_to_num()))
        plain = output.detach() if output.dtype == torch.float64 else output.detach().float()
        return Called(plain.numpy(), [slope.double().numpy() for slope in slopes], changed=changed)


class Jax(Numpy):
    name = "jax"
    constructor = "jnp.array({values}, '{dtype}')"

    def __init__(self, function: Function) -> None:
        self.function = function
        self.jax = import_module("jax")
        self.compiled = self.jax.jit(self._both, static_argnums=(1, 2))

    def _both(
        self, arrays: dict[int, Any], numbers: tuple[Any, ...], moving: tuple[int, ...], upstream: Any
    ) -> Any:
        def of(*leaves: Any) -> Any:
            given = arrays | dict(zip(moving, leaves, strict=True))
            return self.function([given.get(i, number) for i, number in enumerate(numbers)])

        output, pull_back = self.jax.vjp(of, *(arrays[i] for i in moving))
        if not isinstance(output, self.jax.Array):
            raise TypeError(f"it returned {type(output).__name__}, not an array")
        return output, pull_back(self.jax.numpy.broadcast_to(upstream, output.shape).astype(output.dtype))

    def __call__(self, args: list[Any], moving: list[int], dtype: str, upstream: Array | None) -> Called:
        kind = self.jax.numpy.dtype(dtype)
        arrays = {
            i: a.astype(kind) if _is_float(a) else a for i, a in enumerate(args) if isinstance(a, np.ndarray)
        }
        numbers = tuple(None if i in arrays else a for i, a in enumerate(args))
        weights = np.ones(()) if upstream is None else upstream
        with self.jax.enable_x64(True):
            try:
                output, slopes = self.compiled(arrays, numbers, tuple(moving), weights)
            except (self.jax.errors.ConcretizationTypeError, self.jax.errors.NonConcreteBooleanIndexError):
                self.compiled = self._both  # It branches on its data, so it can only run step by step.
                return self(args, moving, dtype, upstream)
        return Called(
            np.asarray(output, float if output.dtype == float else np.float32),
            [np.asarray(s, float) for s in slopes],
        )


def _packages(thing: Any) -> Iterator[str]:
    """The packages that a function or an object comes from, or refers to."""
    yield from (kind.__module__ for kind in type(thing).__mro__)
    yield str(getattr(thing, "__module__", ""))
    if inner := getattr(thing, "func", None):
        yield from _packages(inner)
    home = sys.modules.get(type(thing).__module__)
    closure = [cell.cell_contents for cell in getattr(thing, "__closure__", None) or ()]
    for value in [*getattr(thing, "__globals__", vars(home) if home else {}).values(), *closure]:
        yield value.__name__ if isinstance(value, ModuleType) else str(getattr(value, "__module__", ""))


def is_keras_loss(thing: Any) -> bool:
    return any(kind.__module__.startswith("keras.") for kind in type(thing).__mro__)


def likely(thing: Any) -> list[type[Numpy]]:
    """The frameworks to try it with, likeliest first."""
    known: dict[str, type[Numpy]] = {"torch": Torch, "jax": Jax, "optax": Jax, "rax": Jax, "flax": Jax}
    if "keras" in sys.modules:
        known["keras"] = known.get(sys.modules["keras"].backend.backend(), Numpy)
    named = [known[name] for package in _packages(thing) if (name := package.partition(".")[0]) in known]
    loaded = [known[name] for name in ("torch", "jax") if name in sys.modules]
    return list(dict.fromkeys([*named, Numpy, *loaded]))
