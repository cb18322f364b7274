"""Why a mutant that passes is right, where the oracle cannot run it or would prove too little."""

import pytest

CENTERED_COSTS = ("tolerance", "worst_case", "worst_share")  # Under a bell, their best action is its center.


def _clip_changes_nothing(winner, mutant):
    params = winner.loss.params
    return mutant.cap >= params.get("ceiling", params.get("largest_real", float("inf")))


def argument_for(winner, mutant, measured):
    goal, minimizer = mutant.answers["goal"], measured.findings[0]
    gives_a_distribution = winner.loss.density or len(winner.loss.output_dims) > 1
    swapped = mutant.kind == "goal swapped"
    if mutant.kind == "labels clipped" and winner.loss.kind.has_extremes:
        # The oracle's labels may never reach the cap, so only the argument counts.
        if goal == "direction":
            return "a clip above zero changes no sign"
        if not _clip_changes_nothing(winner, mutant):
            pytest.fail(f"It survived: {mutant}")
        return "the clip lies beyond the ceiling or the largest real value, where labels already do not count"
    if mutant.kind == "event dropped" and mutant.answers["labels"] == "exact":
        return "every exact label is an event"
    of_a_bell = (
        goal in ("median", "mode", "direction", "smape") or mutant.answers.get("cost_shape") in CENTERED_COSTS
    )
    is_symmetric = winner.form.id in ("gaussian_nll", "logistic_nll")
    if mutant.kind.startswith("label_variance") and (goal == "mean" or (of_a_bell and is_symmetric)):
        return "weights that do not depend on the label leave the mean, which is a bell's center, where it is"
    if mutant.kind == "trials doubled" and mutant.answers["target"] == "fraction":
        return "on a share, twice the trials is twice the loss"
    if (
        swapped
        and winner.given.get("cost_shape") == "per_row"
        and goal in ("label", "median", "ratio", "order")
    ):
        return "without the cost columns both costs are 1, which gives the likeliest label or the median"
    if swapped and goal == "order" and winner.loss.kind.is_lifetime and gives_a_distribution:
        return (
            "the likelihood recovers each kind's distribution, and any quantile or mean of that orders them"
        )
    if swapped and goal == "distribution" and winner.loss.signature.by_period:
        return "a hazard for each period is the whole distribution, whichever summary is printed"
    if swapped and goal == "distribution" and winner.loss.name.startswith("squared_log_error+learned_noise"):
        return "squared error in the logs with a learned noise is the log-normal likelihood"
    if (
        swapped
        and {goal, winner.given["goal"]} == {"mean", "median"}
        and "symmetrically" in minimizer.assumption
    ):
        return "the design assumes symmetric values, whose mean is their median"
    if swapped and goal == "ratio" and winner.form.id == "gamma" and minimizer.status == "limit":
        return "the gamma deviance scores ratios, and a limit says that it aims at the mean"
    if swapped and goal == "policy" and winner.form.id == "reward_model" and minimizer.status == "limit":
        return "on log-probabilities it is a policy loss with no reference model, and a limit says so"
    return None
