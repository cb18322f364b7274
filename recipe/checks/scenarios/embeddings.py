"""A trial for embeddings: six items in three groups, which must end up beside their own."""

from itertools import combinations, product

import numpy as np

from recipe.checks.expectations import Expectations
from recipe.checks.findings import figure
from recipe.checks.trials import Fit, Trial
from recipe.formula.kernels import Array
from recipe.targets.samples import complete
from recipe.targets.structures import FEATURES, Signature

_ITEMS = np.arange(6)
_GROUP = _ITEMS // 2


def _examples(signature: Signature, expected: Expectations) -> tuple[list[Array], Array]:
    """The items behind each output, and the labels."""
    strangers = np.array([np.flatnonzero(group != _GROUP) for group in _GROUP])
    match signature.form:
        case "classes":
            return [_ITEMS], _GROUP
        case "pairs" if expected.observed != "matches":
            left, right = np.array(list(combinations(_ITEMS, 2))).T
            return [left, right], _GROUP[left] == _GROUP[right]
        case "triplets":
            anchor, which = np.array(list(product(_ITEMS, range(4)))).T
            return [anchor, anchor ^ 1, strangers[anchor, which]], np.zeros(24)
        case "candidates":
            anchor, shift = np.array(list(product(_ITEMS, range(2)))).T
            others = strangers[anchor[:, None], (2 * shift[:, None] + np.arange(signature.size - 1)) % 4]
            return [anchor, np.c_[anchor ^ 1, others]], np.zeros(12)
    return [_ITEMS[::2], _ITEMS[1::2]], np.ones(3)


def _judge(fit: Fit) -> str | None:
    signature, table = fit.subject.signature, fit.table[: 6 * FEATURES].reshape(6, FEATURES)
    collapsed = fit.batch | {name: np.ones_like(fit.batch[name]) for name in signature.outputs}
    trained, flat = fit.subject.value(fit.batch).mean(), fit.subject.value(collapsed).mean()
    if fit.subject.has_value and flat <= trained + 1e-6:
        return f"mapping every item to one vector costs {figure(flat)}, no more than any other answer"
    vectors = fit.subject.predict(complete(signature, 6, {signature.first: table}))
    gaps = np.linalg.norm(vectors[:, None] - vectors, axis=-1) + np.diag(np.full(6, np.inf))
    strays = int((gaps.argmin(axis=1) != _ITEMS ^ 1).sum())
    return f"{strays} of them end up nearest to a stranger" if strays else None


def trials(signature: Signature, expected: Expectations) -> list[Trial]:
    items, y = _examples(signature, expected)
    cells = {
        name: each[..., None] * FEATURES + np.arange(FEATURES)
        for name, each in zip(signature.outputs, items, strict=False)
    }
    start = np.random.default_rng(0).normal(0, 0.3, (6, FEATURES))
    return [
        Trial("On six items in three groups,", {"y": y}, np.ones(len(y)), _judge, cells=cells, start=start)
    ]
