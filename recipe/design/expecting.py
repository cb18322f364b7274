"""What the answers demand of any loss."""

import math
from typing import Any

from recipe.catalogue.numbers import tidy
from recipe.catalogue.questions import origins, questions
from recipe.checks.expectations import Expectations
from recipe.design.answers import Problem
from recipe.formula.syntax import parse


def true_cost(problem: Problem) -> tuple[str | None, dict[str, Any]]:
    """The formula of what a mistake costs, and its parameters."""
    shape = questions()["cost_shape"].chosen(problem.answers)
    cost = problem.answers.get("cost_formula") or (shape and shape.cost)
    if not cost:
        return None, {}
    params = {name: problem.answers[name] for name in parse(cost).free_names if name in problem.answers}
    if "tolerance" in params and problem.answers["errors"] == "percent":  # Percent is measured in logs.
        params["tolerance"] = tidy(math.log1p(params["tolerance"]))
    return cost, params


def _goal(answers: dict[str, Any]) -> tuple[str, tuple[float, ...]]:
    """Costs per unit ask for a quantile, and squared ones for an expectile."""
    if "cost_under" in answers:
        level = answers["cost_under"] / (answers["cost_under"] + answers["cost_over"])
        return "quantile" if answers["cost_shape"] == "per_unit" else "expectile", (level,)
    if "coverage" in answers:
        return "interval", ((1 - answers["coverage"]) / 2, (1 + answers["coverage"]) / 2)
    return answers["goal"], (answers["level"],) if "level" in answers else tuple(answers.get("levels", ()))


def expectations(problem: Problem, origin: str = "") -> Expectations:
    """`origin` is the design's tag: a surrogate is allowed a small regret."""
    answers = problem.answers
    goal, levels = _goal(answers)
    cost, cost_params = true_cost(problem)
    table = answers.get("cost_table", [])
    if "cost_miss" in answers:
        table = [[0, answers["cost_false_alarm"]], [answers["cost_miss"], 0]]
    shares = answers.get("class_shares") or (
        [1 - answers["rare_share"], answers["rare_share"]] if "rare_share" in answers else []
    )
    spreads = [str(choice.value) for choice in questions()["spread"].open_choices(answers)]
    return Expectations(
        goal=goal,
        asked=problem.asked,
        levels=levels,
        cost=cost if goal == "cost" and answers["cost_shape"] != "per_row" else None,
        cost_params=cost_params,
        row_costs=answers.get("cost_shape") == "per_row",
        cost_table=tuple(map(tuple, table)),
        shares=tuple(share / sum(shares) for share in shares),
        observed=problem.stated("labels"),
        keep_rate=answers.get("keep_rate", 1),
        noise_rate=answers.get("noise_rate"),
        positive_share=answers.get("positive_share", 0.3),
        extremes_are_errors=answers["extremes"] == "errors",
        percent=answers["errors"] == "percent",
        exposure=answers["exposure"],
        spreads=(answers["spread"],) if problem.stated("spread") else tuple(spreads),
        spread_is_stated=bool(problem.stated("spread")),
        surrogate=origin == origins()["surrogate"].tag,
    )
