"""How each framework spells each primitive. `a`, `b` and `c` are the arguments.

A name with a leading underscore is a helper: the export carries only those that it uses.
"""

import inspect
import re
from dataclasses import dataclass

from recipe.formula import kernels


@dataclass(frozen=True)
class Dialect:
    name: str
    module: str  # The prefix of any function that `calls` does not name.
    array: str
    imports: tuple[str, ...]  # Each is written only if the name that it binds is used.
    calls: dict[str, str]
    helpers: dict[str, str]
    constant: str  # A Python number or list as an array like `ref`.


_SHARED = {
    "batch_others": "{a}[None]",
    "batch_own": "{a}[0]",
    "length": "{a}.shape[-1]",
    "drop_last": "{a}[..., :-1]",
    "log_sigmoid": "-_softplus(-{a})",
    **{
        name: f"_{name}({{a}})"
        for name in ("softplus", "norm", "index", "rank", "diff", "log1mexp", "log_ndtr", "log_i0")
    },
    **{
        name: f"_{name}({{a}}, {{b}})"
        for name in ("times", "pick", "append", "logsumexp_upto", "log_poisson_tail")
    },
    "ctc": "_ctc({a}, {b}, {c})",
}


def _numpy_like(xp: str) -> dict[str, str]:
    reductions = {"sum": "sum", "mean": "mean", "amax": "max", "cumsum": "cumsum", "sort": "sort"}
    return (
        _SHARED
        | {name: f"{xp}.{call}({{a}}, axis=-1)" for name, call in reductions.items()}
        | {
            "atan2": f"{xp}.arctan2({{a}}, {{b}})",
            "swap": f"{xp}.swapaxes({{a}}, -1, -2)",
            "batch_swap": f"{xp}.transpose({{a}})",
            "batch_sum": f"{xp}.sum({{a}}, axis=0, keepdims=True)",
            "batch_dots": f"{xp}.matmul({{a}}, {xp}.transpose({{b}}))",
            "total": f"{xp}.sum({{a}}, axis={{axis}})",
            "like": f"{xp}.broadcast_to({{a}}, {{b}}.shape)",
            "number": "{a}.astype({ref}.dtype)",
            "argmax": f"{xp}.argmax({{a}}, axis=-1).astype({{ref}}.dtype)",
            "grid": f"{xp}.arange({{a}}, dtype={{ref}}.dtype)[None]",
            "batch_index": f"{xp}.arange(len({{a}}), dtype={{ref}}.dtype)",
        }
    )


# Helpers that read the same in every framework that differentiates. XP is the module.
_PORTABLE = '''
def _times(a: ARRAY, b: ARRAY) -> ARRAY:
    """a * b, but 0 wherever a is 0, even if b has overflowed."""
    return a * XP.where((a == 0) & ~XP.isfinite(b), 0.0, b)

def _times_exp(a: ARRAY, x: ARRAY) -> ARRAY:
    """a * exp(x), but 0 wherever a is 0, even if exp(x) would overflow."""
    return a * XP.exp(XP.where(a == 0, 0.0, x))

def _scaled(a: ARRAY, x: ARRAY) -> ARRAY:
    """a * exp(x), with exp(x) held just short of overflow, where 0 * inf would give NaN."""
    top = 708.0 if "64" in str(x.dtype) else 87.0
    return a * XP.exp(x - XP.clip(DETACH(x) - top, 0.0, float("inf")))

def _only_where(taken: ARRAY, x: ARRAY) -> ARRAY:
    """x, with no gradient outside `taken`: a branch that is not used must not send back a NaN."""
    return XP.where(taken, x, DETACH(x))

def _norm(x: ARRAY) -> ARRAY:
    """Its gradient at zero is 0, not NaN."""
    squared = XP.sum(x * x, axis=-1)
    return XP.where(squared > 0, XP.sqrt(XP.where(squared > 0, squared, 1.0)), 0.0)

def _append(x: ARRAY, value: float) -> ARRAY:
    return XP.concatenate([x, XP.full_like(x[..., :1], value)], axis=-1)

def _diff(x: ARRAY) -> ARRAY:
    return XP.concatenate([x[..., :1], x[..., 1:] - x[..., :-1]], axis=-1)

def _log1mexp(x: ARRAY) -> ARRAY:
    """log(1 - exp(-x)) for x > 0."""
    small = x < 0.693
    near, far = XP.where(small, x, 1.0), XP.where(small, 1.0, x)
    return XP.where(small, XP.log(-XP.expm1(-near)), XP.log1p(-XP.exp(-far)))

def _log_ndtr(x: ARRAY) -> ARRAY:
    """The log of the normal distribution function. The built-in one has a wrong float32 gradient far out."""
    in_tail = x < -9
    near, far = XP.where(in_tail, 0.0, x), XP.where(in_tail, x, -9.0)
    t = far**-2
    series = t * (-1 + t * (3 + t * (-15 + t * (105 + t * (-945 + t * (10395 - 135135 * t))))))
    tail = XP.log1p(series) - far * far / 2 - XP.log(-far) - math.log(2 * math.pi) / 2
    return XP.where(in_tail, tail, XP.log(ERFC(-XP.where(near > 9, 9.0, near) / math.sqrt(2)) / 2))

def _log_i0(x: ARRAY) -> ARRAY:
    """The log of the modified Bessel function of order 0, which itself overflows."""
    large = x * x > 3600
    near, far = XP.where(large, 0.0, x), XP.abs(XP.where(large, x, 60.0))
    series = (1 / 8 + (9 / 128 + (75 / 1024 + 3675 / 32768 / far) / far) / far) / far
    return XP.where(large, far - XP.log(2 * math.pi * far) / 2 + XP.log1p(series), XP.log(XP.i0(near)))

def _log_poisson_tail(k: ARRAY, z: ARRAY) -> ARRAY:
    """log P(Y >= k) for a Poisson count with mean exp(z)."""
    count = XP.where(k > 1, XP.ceil(k), 1.0) + XP.zeros_like(z)
    # Far below k the tail underflows, so it is taken as a multiple of the probability of k itself.
    deep = z < XP.log(count) - 5 / XP.sqrt(count)
    low = XP.where(deep, z, -1.0)
    mean = XP.exp(low)
    series = 1 / (1 - mean / (count + 41))
    for step in range(40, 0, -1):
        series = 1 + series * mean / (count + step)
    far = count * low - mean - LGAMMA(count + 1) + XP.log(series)
    near = XP.where(deep, count, XP.exp(XP.where(z < 60, z, 60.0)))
    return XP.where(k > 0, XP.where(deep, far, XP.log(GAMMAINC(DETACH(count), near))), 0.0)
'''

_SORTED_SCAN = '''
def _rank(x: ARRAY) -> ARRAY:
    """1 for the largest entry. Ties go to the earlier one."""
    return RANK

def _index(x: ARRAY) -> ARRAY:
    return XP.reshape(XP.arange(x.shape[-1], dtype=DTYPE), (1,) * (x.ndim - 1) + (-1,))

def _pick(x: ARRAY, position: ARRAY) -> ARRAY:
    position = XP.broadcast_to(position, XP.shape(position) if XP.ndim(position) else x.shape[:-1])
    return XP.take_along_axis(x, AS_INT[..., None], axis=-1)[..., 0]

def _logsumexp_upto(x: ARRAY, key: ARRAY) -> ARRAY:
    """For each entry, the logsumexp of x over all entries whose key is no greater, ties included."""
    order, size, last_axis = XP.argsort(key, axis=-1), x.shape[-1], x.ndim - 1
    keys = XP.take_along_axis(key, order, axis=-1)
    running = SCAN(_logaddexp, XP.take_along_axis(x, order, axis=-1), axis=last_axis)
    tied = keys == XP.concatenate([keys[..., 1:], keys[..., -1:]], axis=-1)
    last = SCAN(XP.minimum, XP.where(tied, size - 1, XP.arange(size)), reverse=True, axis=last_axis)
    return XP.take_along_axis(XP.take_along_axis(running, last, axis=-1), XP.argsort(order, axis=-1), axis=-1)

def _log_chance(logits: ARRAY, position: ARRAY) -> ARRAY:
    """log_softmax(logits) at one position."""
    return _pick(logits, position) - LOGSUMEXP(logits, axis=-1)

def _abs(x: ARRAY) -> ARRAY:
    """Its slope at zero is 0."""
    return x * XP.sign(x)

def _logaddexp(a: ARRAY, b: ARRAY) -> ARRAY:
    return XP.maximum(a, b) + XP.log1p(XP.exp(-_abs(a - b)))

def _ctc(log_probs: ARRAY, labels: ARRAY, frames: ARRAY) -> ARRAY:
    """Minus the log-probability of `labels` over all alignments. Token 0 is the blank, and pads `labels`."""
    rows, never = labels.shape[0], -1e30
    tokens = XP.reshape(XP.stack([0 * labels, labels], axis=-1), (rows, -1))
    tokens = _append(tokens, 0)
    may_skip = tokens[:, 2:] != tokens[:, :-2]
    position = tokens[:, None, :]
    emitted = XP.take_along_axis(log_probs, AS_INT, axis=-1)
    alpha = XP.where(_index(tokens) == 0, 0 * tokens, never)
    nothing = XP.full_like(alpha[:, :2], never)
    for t in range(log_probs.shape[1]):
        stepped = XP.concatenate([nothing[:, :1], alpha[:, :-1]], axis=-1)
        skipped = XP.concatenate([nothing, XP.where(may_skip, alpha[:, :-2], never)], axis=-1)
        reached = _logaddexp(_logaddexp(alpha, stepped), skipped)
        alpha = XP.where(frames[:, t, None], reached + emitted[:, t], alpha)
    back = 2 * XP.sum(XP.sign(labels), axis=-1, keepdims=True) - _index(tokens)
    return -LOGSUMEXP(XP.where((back == 0) | (back == 1), alpha, never), axis=-1)
'''

_TORCH = '''
def _softplus(x: Tensor) -> Tensor:
    return F.softplus(x, threshold=40)

def _index(x: Tensor) -> Tensor:
    return torch.arange(x.shape[-1], dtype=x.dtype, device=x.device).view(*[1] * (x.ndim - 1), -1)

def _rank(x: Tensor) -> Tensor:
    """1 for the largest entry. Ties go to the earlier one."""
    return (torch.argsort(-x, dim=-1, stable=True).argsort(dim=-1) + 1).to(x.dtype)

def _pick(x: Tensor, position: Tensor | int) -> Tensor:
    if not isinstance(position, Tensor):
        return x[..., int(position)]
    return torch.take_along_dim(x, position.long()[..., None], dim=-1)[..., 0]

def _log_chance(logits: Tensor, position: Tensor | int) -> Tensor:
    return _pick(logits.log_softmax(-1), position)

def _logsumexp_upto(x: Tensor, key: Tensor) -> Tensor:
    """For each entry, the logsumexp of x over all entries whose key is no greater, ties included."""
    keys, order = key.sort(dim=-1)
    last = torch.searchsorted(keys, key.contiguous(), right=True) - 1
    return x.gather(-1, order).logcumsumexp(-1).gather(-1, last)

def _ctc(log_probs: Tensor, labels: Tensor, frames: Tensor) -> Tensor:
    """Token 0 is the blank, and pads `labels`. The real frames come first."""
    lengths = frames.sum(-1), (labels > 0).sum(-1)
    return F.ctc_loss(log_probs.transpose(0, 1), labels.long(), *lengths, reduction="none")
'''


def _functions(source: str, **words: str) -> dict[str, str]:
    filled = re.sub(r"\b[A-Z_]{2,}\b", lambda found: words.get(found[0], found[0]), source)
    return {
        text[4 : text.index("(")]: text.strip() for text in re.split(r"\n(?=def )", filled) if text.strip()
    }


def _kernels() -> dict[str, str]:
    """The evaluator's own numpy code, under private names."""
    own = {name: code for name, code in vars(kernels).items() if inspect.isfunction(code)}
    call = re.compile(rf"(?<![\w.])({'|'.join(own)})\(")
    return {
        f"_{name}": call.sub(r"_\1(", inspect.getsource(code)).replace("Array", "np.ndarray").strip()
        for name, code in own.items()
    }


TORCH = Dialect(
    "torch",
    "torch",
    "Tensor",
    ("import math", "import torch", "import torch.nn.functional as F", "from torch import Tensor"),
    _SHARED
    | {
        name: f"{{a}}.{name}(-1)"
        for name in ("sum", "mean", "amax", "cumsum", "softmax", "log_softmax", "logsumexp")
    }
    | {
        "log_sigmoid": "F.logsigmoid({a})",
        "ndtri": "torch.special.ndtri({a})",
        "stop_gradient": "{a}.detach()",
        "sort": "{a}.sort(-1).values",
        "swap": "{a}.transpose(-1, -2)",
        "batch_sum": "{a}.sum(0, keepdim=True)",
        "batch_dots": "torch.matmul({a}, {b}.T)",
        "like": "{a}.expand({b}.shape)",
        "number": "{a}.to({ref}.dtype)",
        "argmax": "{a}.argmax(-1).to({ref}.dtype)",
        "grid": "torch.arange({a}, dtype={ref}.dtype, device={ref}.device)[None]",
        "batch_index": "torch.arange(len({a}), dtype={ref}.dtype, device={ref}.device)",
    },
    _functions(
        _PORTABLE.replace("DETACH(x)", "x.detach()").replace("DETACH(count)", "count.detach()") + _TORCH,
        XP="torch",
        ARRAY="Tensor",
        ERFC="torch.erfc",
        LGAMMA="torch.lgamma",
        GAMMAINC="torch.special.gammainc",
    ),
    "{ref}.new_tensor({value})",
)
JAX = Dialect(
    "jax",
    "jnp",
    "Array",
    (
        "import math",
        "import jax",
        "import jax.numpy as jnp",
        "from jax import Array",
        "from jax.scipy import special",
    ),
    _numpy_like("jnp")
    | {
        name: f"jax.nn.{name}({{a}})"
        for name in ("sigmoid", "softplus", "log_sigmoid", "softmax", "log_softmax")
    }
    | {
        "abs": "_abs({a})",
        "logsumexp": "jax.nn.logsumexp({a}, axis=-1)",
        "lgamma": "special.gammaln({a})",
        "ndtri": "special.ndtri({a})",
        "stop_gradient": "jax.lax.stop_gradient({a})",
        "logaddexp": "_logaddexp({a}, {b})",
    },
    _functions(
        _PORTABLE + _SORTED_SCAN,
        XP="jnp",
        ARRAY="Array",
        DETACH="jax.lax.stop_gradient",
        ERFC="special.erfc",
        LGAMMA="special.gammaln",
        GAMMAINC="special.gammainc",
        RANK="(jnp.argsort(jnp.argsort(-x, axis=-1), axis=-1) + 1).astype(x.dtype)",
        DTYPE="x.dtype",
        AS_INT="position.astype(int)",
        SCAN="jax.lax.associative_scan",
        LOGSUMEXP="jax.nn.logsumexp",
    ),
    "jnp.asarray({value}, {ref}.dtype)",
)
KERAS = Dialect(
    "keras",
    "ops",
    "Tensor",
    ("import math", "from typing import Any", "import keras", "from keras import ops"),
    _numpy_like("ops")
    | {
        "abs": "_abs({a})",
        "softplus": "ops.softplus({a})",
        "log_sigmoid": "ops.log_sigmoid({a})",
        "logsumexp": "ops.logsumexp({a}, axis=-1)",
        "logaddexp": "_logaddexp({a}, {b})",
        "ndtri": "(math.sqrt(2) * ops.erfinv(2 * {a} - 1))",
        "number": "ops.cast({a}, {ref}.dtype)",
        "argmax": "ops.cast(ops.argmax({a}, axis=-1), {ref}.dtype)",
        "batch_index": "ops.arange({a}.shape[0], dtype={ref}.dtype)",
    },
    _functions(
        _PORTABLE + _SORTED_SCAN,
        XP="ops",
        ARRAY="Tensor",
        DETACH="ops.stop_gradient",
        ERFC="ops.erfc",
        LGAMMA="ops.lgamma",
        GAMMAINC="ops.gammainc",
        RANK="ops.cast(ops.argsort(ops.argsort(-x, axis=-1), axis=-1) + 1, x.dtype)",
        DTYPE="x.dtype",
        AS_INT='ops.cast(position, "int32")',
        SCAN="ops.associative_scan",
        LOGSUMEXP="ops.logsumexp",
    ),
    "ops.convert_to_tensor({value}, {ref}.dtype)",
)
_KERNELS = _kernels()
NUMPY = Dialect(
    "numpy",
    "np",
    "np.ndarray",
    (
        "import math",
        "from collections.abc import Callable",
        "from typing import Any",
        "import numpy as np",
        "from scipy import optimize",
        "from scipy import special",
    ),
    _numpy_like("np")
    | {name[1:]: name + "({args})" for name in _KERNELS}
    | {
        name: f"special.{call}({{a}})"
        for name, call in (
            ("lgamma", "gammaln"),
            ("digamma", "digamma"),
            ("log_ndtr", "log_ndtr"),
            ("ndtri", "ndtri"),
        )
    }
    | {
        "stop_gradient": "{a}",
        "argsort": "np.argsort({a})",
        "length": "{a}.shape[-1]",
        "append": "_append({a}, {b})",
    },
    _KERNELS,
    "np.asarray({value}, {ref}.dtype)",
)
