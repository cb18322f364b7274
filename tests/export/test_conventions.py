import ast
from pathlib import Path

import numpy as np
import pytest
import torch

from recipe import api
from tests.export.running import exported

Z, Y = torch.tensor([0.5, -1, 2, 0]), torch.tensor([1.0, 0, 3, 2])


@pytest.fixture(params=["poisson", "tweedie"], ids=["built in", "generated"])
def loss(request):
    return exported(request.param, "torch").loss


def test_a_trailing_axis_is_dropped_and_nothing_broadcasts(loss):
    assert loss(Z[:, None], Y) == loss(Z, Y[:, None]) == loss(Z, Y)
    for wrong in (Y[:1], Y[None], Y.expand(4, 4)):
        with pytest.raises(ValueError, match="shape"):
            loss(Z, wrong)


def test_weights_act_as_repeats(loss):
    repeats = torch.tensor([1, 0, 3, 2])
    assert loss(Z, Y, sample_weight=repeats) == pytest.approx(
        loss(Z.repeat_interleave(repeats), Y.repeat_interleave(repeats))
    )


def test_a_mask_hides_even_nan(loss):
    z = torch.tensor([0.5, -1, float("nan"), 1e9], requires_grad=True)
    value = loss(z, Y, mask=torch.tensor([True, True, False, False]))
    value.backward()
    assert value.item() == pytest.approx(loss(Z[:2], Y[:2]))
    assert z.grad[2:].tolist() == [0, 0]
    assert loss(z, Y, mask=torch.zeros(4, dtype=bool)) == loss(Z[:0], Y[:0]) == 0


def test_half_precision_is_computed_in_float32(loss):
    z, y = torch.full((100_000,), 3.0), torch.ones(100_000)
    assert loss(z.half(), y.half(), reduction="sum") == loss(z, y, reduction="sum")
    assert loss(z, y, reduction="count") == 100_000


def test_sums_and_counts_accumulate_to_the_mean():
    loss = exported("next_token", "torch").loss
    z, y = torch.randn(4, 5, 7), torch.randint(7, (4, 5))
    mask = torch.arange(5) < torch.tensor([[5], [4], [1], [0]])
    total, count = (
        sum(loss(z[part], y[part], mask[part], reduction=how) for part in (slice(2), slice(2, 4)))
        for how in ("sum", "count")
    )
    assert total / count == pytest.approx(loss(z, y, mask))
    assert count == 10


def test_a_large_vocabulary_builds_no_one_hot_array():
    import jax

    module = exported("next_token", "jax")
    program = str(jax.make_jaxpr(module.loss)(np.zeros((2, 3, 50_000), "float32"), np.zeros((2, 3), int)))
    assert "gather" in program
    assert "iota[dimension=0 dtype=float32 shape=(50000,)" not in program
    assert "bool[2,3,50000] = eq" not in program


@pytest.mark.parametrize(
    "name", ["huber", "focal", "weibull+right_censored", "cumulative_link", "listmle", "cox", "giou"]
)
def test_it_compiles_without_a_graph_break(name):
    from recipe.targets.samples import sample
    from tests.export.running import arguments

    signature, loss = api.evaluator(name).signature, exported(name, "torch").loss
    given = {key: torch.tensor(value) for key, value in arguments(signature, sample(signature, 6)).items()}
    torch._dynamo.reset()
    assert torch.compile(loss, fullgraph=True, backend="aot_eager")(**given) == pytest.approx(loss(**given))


@pytest.mark.parametrize("backend", ["torch", "jax", "numpy", "keras"])
def test_a_prior_comes_with_its_penalty(backend):
    weights = torch.ones(2, 3) if backend == "torch" else np.ones((2, 3), "float32")
    assert (
        float(exported("poisson+gaussian_prior", backend, params={"prior_scale": 0.5}).penalty(weights)) == 12
    )


@pytest.mark.parametrize("backend", ["torch", "keras", "xgboost"])
def test_text_from_the_spec_stays_text(tmp_path, backend):
    hostile = '"""\nraise SystemExit\n""" \\N{x \x00 {ref} \u202e \\'
    api.new({"target": "real", "goal": "mean"}, problem=hostile).save(tmp_path / "a.yaml")
    tree = ast.parse(api.export(tmp_path / "a.yaml", backend))
    assert "raise SystemExit" in ast.get_docstring(tree)
    assert not any(isinstance(node, ast.Raise) for node in tree.body)


def test_it_carries_only_the_helpers_and_imports_that_it_uses():
    code = api.export("pinball", "jax")
    assert "import math" not in code
    assert "_softplus" not in code


def test_only_an_earlier_export_is_overwritten(cli):
    assert (
        cli("export", "huber", "--to", "numpy", "-o", "a.py").code
        == cli("export", "huber", "--to", "jax", "-o", "a.py").code
        == 0
    )
    Path("mine.py").write_text("x = 1\n")
    assert cli("export", "huber", "--to", "jax", "-o", "mine.py").code == 2
    assert Path("mine.py").read_text() == "x = 1\n"


def test_a_stale_spec_is_not_exported(cli):
    Path("a.yaml").write_text("answers: {target: real, goal: mean}\n")
    assert "recipe run a.yaml" in cli("export", "a.yaml", "--to", "torch").err


def test_a_class_out_of_range_does_not_pass_unnoticed():
    assert exported("cumulative_link", "torch").Loss(5)(torch.zeros(2), torch.tensor([1, 5])).isinf()
    with pytest.raises(ValueError, match="out of range"):
        exported("cross_entropy", "xgboost").derivatives(np.zeros((2, 4)), np.array([0, 4]))
