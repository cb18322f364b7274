"""What the answers demand of any loss."""

import math
from typing import Any

from recipe.catalogue.numbers import tidy
from recipe.catalogue.questions import Answers, questions
from recipe.checks.expectations import Expectations, Prior
from recipe.design.answers import Problem
from recipe.errors import InputError
from recipe.formula.pasted import normalized
from recipe.formula.syntax import parse
from recipe.goals import goal_for
from recipe.goals.base import Goal
from recipe.goals.calls import class_shares
from recipe.loss.definition import Loss, penalty_strengths
from recipe.recordings import recordings_for
from recipe.targets import target_named
from recipe.targets.spreads import SYMMETRIC


def cost_as_loss(answers: Answers) -> Loss | None:
    """What a mistake costs, where the answers give that as a formula."""
    shape = questions()["cost_shape"].chosen(answers)
    text, target = answers.get("cost_formula") or (shape and shape.cost), target_named(answers["target"])
    if not text:
        return None
    try:
        text = normalized(text, scalar=target.is_number)
        params = {name: answers[name] for name in parse(text).free_names if name in answers}
        if "tolerance" in params and answers["errors"] == "percent":  # Percent is measured in logs.
            params["tolerance"] = tidy(math.log1p(params["tolerance"]))
        if "ceiling" in params and answers["errors"] == "percent":
            params["ceiling"] = math.log(params["ceiling"])
        cost = Loss("your cost", target.name, text, params)
        if (
            "cost_formula" in answers
            and target.is_number
            and (not cost.signature.one_number or {*cost.data_dims} - {"y"})
        ):
            raise InputError("A cost may use only one number `z`, and the truth `y` of the same row.")
        _ = cost.graph
    except InputError as error:
        raise error.at("answers", "cost_formula") from None
    return cost


def goal_of(answers: Answers) -> Goal:
    cost = cost_as_loss(answers)
    return goal_for(
        {**answers, "cost_formula": cost.formula, "cost_params": cost.params} if cost else answers
    )


def _prior(answers: Answers) -> Prior | None:
    choice = questions()["prior"].chosen(answers)
    if choice is None or not choice.stated:
        return None
    scale = {"prior_scale": answers.get("prior_scale", 1)}
    return Prior(choice.stated, penalty_strengths(choice.cost, scale) if choice.cost else None)


def expectations(problem: Problem) -> Expectations:
    answers, goal = problem.answers, goal_of(problem.answers)
    stated: dict[str, Any] = {key: value for key, value in answers.items() if problem.stated(key) is not None}
    spread = stated.get("spread", "")
    if answers["extremes"] != questions()["extremes"].default_for(answers) and "largest_real" not in stated:
        # With no bound, a mistake can be told from a real extreme only by what symmetry rules out.
        if goal.is_center and target_named(answers["target"]).low < 0:
            spread = spread or SYMMETRIC
        elif goal.is_additive and "largest_real" in answers:
            stated |= {"largest_real": answers["largest_real"], "bound_is_guessed": True}
    stated |= {"wants_a_mean": goal.is_additive, "wants_a_density": goal.needs_density}
    open_to_it = (choice for choice in questions()["spread"].open_choices(answers) if choice.says)
    return Expectations(
        goal=goal,
        asked=problem.asked,
        recordings=recordings_for(stated),
        spread=spread,
        open_spreads=tuple(str(choice.value) for choice in open_to_it if not choice.only_if_stated),
        shares=class_shares(answers),
        prior=_prior(answers),
    )
