"""Most mutants share their formula and their rows with another, so each slow, pure step is done only once."""

import hashlib
import pickle
from contextlib import ExitStack, contextmanager
from copy import copy
from dataclasses import replace
from unittest.mock import patch

from recipe.checks import equivalence, prior
from recipe.design import measuring, own_meaning
from recipe.formula.syntax import parse
from recipe.loss.evaluator import Evaluator
from recipe.training import fitting

_MOST_KEPT = 20_000
_kept = {}


def _trained_part(loss):
    """All that training sees of a loss."""
    read = parse(loss.formula).free_names
    params = {name: value for name, value in loss.params.items() if name in read}
    return loss.formula, params, repr(replace(loss.signature, target=loss.target))


def _remembered(function, key_of):
    def call(*args, **options):
        if (given := key_of(*args, **options)) is None:
            return function(*args, **options)
        key = function.__name__, hashlib.sha256(pickle.dumps(given)).digest()
        if key not in _kept:
            if len(_kept) > _MOST_KEPT:
                _kept.clear()
            _kept[key] = function(*args, **options)
        return copy(_kept[key])

    return call


def _of_a_search(model, found=()):
    if not isinstance(model.subject, Evaluator):
        return None
    sets = [
        (rows.weights, rows.kinds, rows.cells, rows.start, rows.unit, rows.normalized, rows.data)
        for rows in model.sets
    ]
    return repr(_trained_part(model.subject.loss)), sets, found


def _of_the_checks(subject, expected, until_failure):
    """A prior has a check of its own, and none of the others sees it."""
    params = {name: value for name, value in subject.loss.params.items() if name != "prior_scale"}
    return (
        repr(replace(subject.loss, penalty=None, params=params)),
        replace(expected, prior=None),
        until_failure,
    )


def _of_the_rows_likelihood(subject, expected, *reading):
    return repr(_trained_part(subject.loss)), expected.recordings, reading


def _of_the_shapes(signature):
    return repr(replace(signature, target=signature.target.name))


STEPS = [
    (prior, "_weights_of_the_prior", _of_the_rows_likelihood),
    (equivalence, "_comparisons", _of_the_shapes),
    (measuring, "run_checks", _of_the_checks),
    (fitting, "solve", _of_a_search),
    (fitting, "polish", _of_a_search),
    (own_meaning, "own_form", repr),
    (
        own_meaning,
        "discover_outputs",
        lambda subject: repr((_trained_part(subject.loss), subject.loss.predict)),
    ),
]


@contextmanager
def remembering():
    with ExitStack() as stack:
        for module, name, key_of in STEPS:
            stack.enter_context(patch.object(module, name, _remembered(getattr(module, name), key_of)))
        yield
