"""Losses that the catalogue lacks: the user's formula, a sum of terms, and a cost made trainable."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from recipe.catalogue import library
from recipe.catalogue.forms import Form, bind, form_named, modify
from recipe.catalogue.models import Parameter
from recipe.catalogue.questions import Answers, departures
from recipe.checks import shape
from recipe.checks.equivalence import same_as
from recipe.checks.gradients import check_gradient
from recipe.checks.profile import rays
from recipe.checks.statistic import LINKS, discover
from recipe.checks.suite import subject_of
from recipe.design.answers import Problem
from recipe.design.expecting import true_cost
from recipe.design.matching import Candidate, candidate
from recipe.design.model import Term
from recipe.errors import InputError
from recipe.formula.rewrite import inline, relax, rename
from recipe.formula.syntax import fresh_name
from recipe.loss.definition import Loss

OWN = "formula"
_TAKES_A_RULE = {"distorted_probability": "probability", "geometric_mean": "ratio"}


def bare(formula: str, target: str, name: str = OWN) -> Form:
    return Form(name, target, {"loss": formula.strip()}, {}, "heuristic", "")


def own_formula(formula: str, target: str, params: Mapping[str, Any], size: int | None = None) -> Form:
    """The user's formula, with the link and the meaning that measurement finds."""
    form = replace(bare(formula, target), size=size)
    subject = subject_of(bind(form, params, {}))
    with np.errstate(all="ignore"):
        found, known = discover(subject), same_as(subject)
    family, link = subject.signature.family, found.link
    predicts: dict[str, str] = {}
    density = None
    if known:
        theirs = bind(known.form, known.params, {})
        names = dict(zip(theirs.output_dims, subject.signature.outputs, strict=True))
        fixed = ", ".join(f"{name}={value}" for name, value in known.params.items())

        def borrowed(text: str) -> str:
            return inline(f"part({fixed})", {"part": rename(text, names)})

        predicts = {goal: borrowed(text) for goal, text in known.form.predicts.items()}
        density = known.form.density and borrowed(known.form.density)
        form = replace(
            form, params={name: spec for name, spec in known.form.params.items() if name not in known.params}
        )
    elif family in ("binary", "classes", "flags") and link not in LINKS:
        vector = bool(subject.signature.outputs[subject.signature.first]) and family != "flags"
        plain = family == "classes" and not vector
        predicts = {"other": "z1"} if plain else {"probability": "softmax(z1)" if vector else "sigmoid(z1)"}
    else:
        undo = LINKS.get(link or "", LINKS["identity"])[0].replace("(z)", "(z1)")
        predicts = {_TAKES_A_RULE.get(found.statistic, found.statistic): "z1" if undo == "z" else undo}
    if found.statistic in ("distorted_probability", "decision") and (not known or known.params):
        # Any costs are already in the loss, so a decision rule on top would count them twice.
        call = "argmax(z1)" if family == "classes" else "z1 > 0"
        predicts |= dict.fromkeys(("label", "cost", "balanced"), call)
    told = f"It is {known.words}." if known else "No catalogue entry matches it."
    return replace(
        form,
        predicts=predicts,
        density=density,
        minimizer=found.words,
        assumptions=(
            f"The formula is your own design choice: recipe measured it, and did not derive it. {told}",
        ),
    )


def named_or_written(text: str, answers: Answers, params: Mapping[str, Any]) -> Candidate:
    """A catalogue name, or else a formula."""
    if library.names_pages(text):
        form = form_named(text, answers["target"], params)
    else:
        form = own_formula(text, answers["target"], params, answers.get("class_count"))
    return candidate(form, answers, dict(params))


def summed(parts: Sequence[tuple[Candidate, float]], answers: Answers) -> tuple[Candidate, list[Term]]:
    """A weighted sum. The first term gives the outputs their meaning."""
    main = parts[0][0]
    params: dict[str, Any] = {}
    terms = []
    for part, weight in parts:
        loss = part.loss
        if list(loss.signature.outputs.values()) != list(main.loss.signature.outputs.values()):
            raise InputError(
                f"`{loss.name}` and `{main.loss.name}` take different outputs, so they cannot be added.",
                key=("loss", "terms"),
            )
        names = dict(zip(loss.output_dims, main.loss.output_dims, strict=True))
        for name, value in loss.params.items():
            names[name] = name if params.get(name, value) == value else fresh_name(name, params)
            params[names[name]] = value
        terms.append(Term(loss=loss.name, weight=weight, formula=rename(loss.formula, names)))
    template = " + ".join(
        f"{term.weight:.12g} * term{i}()".removeprefix("1 * ") for i, term in enumerate(terms)
    )
    formula = inline(template, {f"term{i}": term.formula for i, term in enumerate(terms)})
    name = " + ".join(f"{term.weight:g} × {term.loss}".removeprefix("1 × ") for term in terms)
    learned = {key: dims for part, _ in parts for key, dims in part.loss.learned.items()}
    loss = replace(
        main.loss, name=name, formula=formula, params=params, outputs=main.loss.output_dims, learned=learned
    )
    form = replace(
        main.form,
        id=name,
        objective=None,
        modifiers=(),
        origin="hybrid",
        minimizer=f"a compromise between its terms, led by {main.form.minimizer}",
        assumptions=tuple(dict.fromkeys(text for part, _ in parts for text in part.form.assumptions)),
        breaks=tuple(dict.fromkeys(text for part, _ in parts for text in part.form.breaks)),
    )
    return replace(main, form=form, loss=loss), terms


def obstacles(cost: Loss) -> list[str]:
    """Step 5: what stops a cost from being trained on as it is."""
    subject = subject_of(cost)
    with np.errstate(all="ignore"):
        flat = check_gradient(subject, rays(subject)).status == "fail"
        found = {"flat": flat, "discontinuous": shape.measure(subject).jump}
    found["combinatorial"] = subject.signature.holds and bool(subject.signature.data.get("y"))
    return [name for name, holds in found.items() if holds]


def cost_as_loss(problem: Problem) -> Loss | None:
    cost, params = true_cost(problem)
    try:
        if cost and problem.answers["cost_shape"] in ("tolerance", "formula"):
            loss = Loss("your cost", problem.answers["target"], cost, params)
            _ = loss.graph
            return loss
    except InputError as error:
        raise error.at("answers", "cost_formula") from None
    return None


def _number(value: Any, about: str) -> Parameter:
    return Parameter.model_validate({"default": value, "about": about, "above": 0})


def from_cost(problem: Problem) -> Iterator[Candidate]:
    """Steps 4 to 6: the cost itself if it can be trained on, and otherwise ramps in place of its steps."""
    answers, cost = problem.answers, cost_as_loss(problem)
    special = set(departures(answers))
    if cost is None or cost.target == "ranking" or special - {"errors", "extremes"}:
        return
    form = replace(
        bare(cost.formula, cost.target, "your_cost"),
        predicts={"cost": "z"},
        origin="decision",
        traits=frozenset({"any_scale"}),
        minimizer="the action with the lowest expected cost",
        params={
            name: _number(value, f"From your answers{', in logs' * ('errors' in special)}.")
            for name, value in cost.params.items()
        },
        output="One number, with no activation.",
        assumptions=("The cost that you stated is the whole cost.",),
    )
    forms = [form]
    if obstacles(cost):
        unit = (
            min(cost.signature.landmarks or [1]) if not cost.params else next(iter(cost.signature.landmarks))
        )
        forms = [
            replace(
                form,
                id="relaxed_cost",
                parts={"loss": relax(cost.formula)},
                origin="surrogate",
                minimizer="an action whose expected cost is close to the lowest",
                params=form.params
                | {"softness": _number(float(f"{share * unit:.3g}"), "How wide each ramp is.")},
                breaks=(
                    "Far from the truth its ramps are nearly flat, so start from a model trained on "
                    "absolute error.",
                ),
            )
            for share in (0.25, 0.1, 0.03)
        ]
    for each in forms:
        yield candidate(
            modify(each, library.modifiers()["log_target"]) if "errors" in special else each, answers
        )
