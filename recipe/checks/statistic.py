"""Step 7: discover what a loss recovers, by minimizing it on known distributions."""

from recipe.checks.expectations import Expectations
from recipe.checks.recovered import UNNAMED, Minimizer
from recipe.checks.recovered_amounts import of_each_output, of_one_amount
from recipe.checks.recovered_chances import of_classes, of_yes_or_no
from recipe.checks.trials import run_trials, trials_for
from recipe.goals.base import Goal
from recipe.goals.centers import MeanDirection
from recipe.goals.effects import Effect
from recipe.goals.lists import Top, WholeOrder
from recipe.training.subject import Subject, ignores_shifts


def _first_complaint(subject: Subject, goal: Goal) -> str:
    complaints = run_trials(subject, trials_for(subject.signature, Expectations(goal))).complaints
    return complaints[0].sentence if complaints else ""


def _first_failure(subject: Subject, goal: Goal) -> str:
    return "".join(run_trials(subject, trials_for(subject.signature, Expectations(goal))).failures[:1])


def _of_a_ranking(subject: Subject) -> Minimizer:
    by_gain = _first_complaint(subject, Top())
    if not by_gain:
        return Minimizer(
            "order", evidence="Its best scores followed the expected 2**grade - 1 on every list tried."
        )
    if not _first_complaint(subject, WholeOrder()):
        return Minimizer(
            UNNAMED, evidence=f"Its best scores follow the expected grade, and not the gain. {by_gain}"
        )
    return Minimizer(
        "other", evidence=f"Its best scores follow neither the expected grade nor gain. {by_gain}"
    )


def discover_outputs(subject: Subject) -> dict[str, Minimizer]:
    """What each output recovers, or each entry of an output that is a few numbers. The first comes first."""
    signature, target = subject.signature, subject.signature.target
    one_amount = target.is_number and not target.circular and not signature.data.get("y")
    if ignores_shifts(subject):
        told = "Moving all outputs together changes nothing, so it settles only how the rows differ."
        found = Minimizer(UNNAMED, evidence=told)
    elif signature.coupled and not (one_amount and signature.weighable):
        found = Minimizer(
            UNNAMED, evidence="Its rows see each other, so no one example has a minimizer of its own."
        )
    elif "treated" in signature.data and signature.one_number and (one_amount or target.is_class):
        wrong = _first_failure(subject, Effect())
        found = Minimizer(UNNAMED if wrong else Effect.name, "identity", evidence=wrong)
    elif one_amount and not signature.one_number:
        return of_each_output(subject)
    elif one_amount:
        found = of_one_amount(subject)
    elif target.circular:
        wrong = _first_complaint(subject, MeanDirection())
        found = Minimizer(UNNAMED, evidence=wrong) if wrong else Minimizer("mean_direction", "identity")
    elif target.has_chances:
        found = (
            of_yes_or_no(subject) if signature.one_number and not target.many_classes else of_classes(subject)
        )
    elif target.in_lists:
        found = _of_a_ranking(subject)
    else:
        told = f"The target `{target.name}` has no statistic to name. A spec with a goal tests it."
        found = Minimizer(UNNAMED, evidence=told)
    return {signature.first: found}


def discover(subject: Subject) -> Minimizer:
    return next(iter(discover_outputs(subject).values()))
