import os
import subprocess
import sys

import numpy as np
import pytest

from recipe.catalogue.forms import loss_named
from recipe.errors import InputError
from recipe.export.boosting import refusal
from recipe.loss.evaluator import Evaluator
from recipe.targets.samples import sample
from tests.export.running import assert_agrees, exported, stress_batches
from tests.support import ROOT, every_form

OWN = [
    ("where(z > 0, sqrt(z), -z) + abs(y - z)**1.5", "real"),
    ("max(z, 0) - z * y + log1p(exp(-abs(z)))", "binary"),
    ("torch = y - z\nnp = torch**2\nlambda_ = 2**-abs(torch)\nnp - -lambda_", "real"),
]
FORMS = [*every_form(), *OWN]


@pytest.mark.parametrize("backend", ["numpy", "torch", "jax", "keras"])
@pytest.mark.parametrize(("name", "target"), FORMS)
def test_value_and_gradient(name, target, backend):
    assert_agrees(name, target, backend)


def test_keras_on_its_jax_backend():
    """Keras picks its backend once, so this takes a process of its own."""
    script = (
        f"from {__name__.rpartition('.')[0]}.test_agreement import *\n"
        "for form in FORMS: print(form); assert_agrees(*form, 'keras')"
    )
    environment = os.environ | {"KERAS_BACKEND": "jax"}
    ran = subprocess.run(
        [sys.executable, "-c", script], cwd=ROOT, env=environment, capture_output=True, text=True
    )
    assert ran.returncode == 0, ran.stdout[-100:] + ran.stderr[-2000:]
    assert ran.stdout.count("\n") == len(FORMS)


@pytest.mark.parametrize(("name", "target"), list(every_form()))
def test_predictions(name, target):
    import torch

    reference = Evaluator(loss_named(name, target))
    batch = sample(reference.signature, 5)
    for backend, convert in (("numpy", np.asarray), ("torch", torch.tensor)):
        predict = exported(name, backend, target=target).predict
        names = predict.__code__.co_varnames[: predict.__code__.co_argcount]
        given = [
            convert(batch[key][0] if key in reference.signature.learned else batch[key]) for key in names
        ]
        np.testing.assert_allclose(predict(*given), reference.predict(batch), 1e-9, 1e-12)


@pytest.mark.parametrize("library", ["xgboost", "lightgbm"])
@pytest.mark.parametrize(("name", "target"), list(every_form()))
def test_boosting_agrees_or_says_why_not(name, target, library):
    loss = loss_named(name, target)
    if refusal(loss):
        with pytest.raises(InputError, match="Trees cannot train"):
            exported(name, library, target=target)
        return
    reference, module = Evaluator(loss), exported(name, library, target=target)
    for case, batch in stress_batches(loss.signature):
        values, gradient = reference.value_and_gradient(batch)
        raw, expected = (
            np.stack([each[key] for key in loss.output_dims], axis=-1).squeeze() for each in (batch, gradient)
        )
        data = {key: batch[key] for key in loss.data_dims}
        real = data.pop("mask", np.ones(raw.shape, bool)) if target == "ranking" else None
        if real is not None:
            if not real.any():
                continue
            raw, expected, data = (
                raw[real],
                expected[real],
                {key: value[real] for key, value in data.items()} | {"group": real.sum(axis=1)},
            )
        if np.abs(np.r_[values, expected.ravel()]).max() < 1e100:
            grad, hess = module.derivatives(raw, **data)
            np.testing.assert_allclose(grad, expected, 1e-9, 1e-12, err_msg=case)
            assert module.loss(raw, **data) == pytest.approx(reference.mean(batch)), case
            assert hess.shape == grad.shape
            assert (hess > 0).all() and np.isfinite(hess).all(), case
