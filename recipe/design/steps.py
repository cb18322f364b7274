"""The nine steps, one line each: what was settled, or why the step was not needed."""

from recipe.catalogue.models import Surrogate
from recipe.catalogue.questions import metric_in, origins, questions, step_titles
from recipe.design.answers import NOT_SURE, Problem, spelled
from recipe.design.choosing import Measured
from recipe.design.from_cost import RELAXED, YOUR_COST, obstacles, stated_cost
from recipe.design.own_text import OWN
from recipe.goals.base import Goal
from recipe.recordings import recordings_for

NOT_NEEDED = "Not needed"
_PATTERNS = {
    "margin relaxation": "a slope takes the place of each step",
    "pairwise decomposition": "the order is learned two items at a time",
    "metric-aware gradients": "each pull is scaled by what it would do to the metric",
}


def _said(problem: Problem, step: int) -> str:
    parts = []
    for key, question in questions().items():
        if (
            question.step == step
            and problem.given.get(key) not in (None, NOT_SURE, "none")
            and key != "current"
        ):
            choice = question.chosen({**problem.answers, key: problem.given[key]})
            parts.append(
                f"{choice.says} ({key}: {spelled(choice.value)})."
                if choice and choice.says
                else f"{key}: {spelled(problem.given[key])}."
            )
    return " ".join(parts)


def _derivation(chosen: Measured) -> str:
    form = chosen.candidate.form
    if chosen.terms:
        return "The terms are added with weights that you chose."
    own = {
        OWN: "The formula is your own design choice.",
        YOUR_COST: "The loss is your cost itself, so its minimizer is the best action.",
        RELAXED: "The loss starts from your cost.",
    }
    first = form.objective.derivation if form.objective else own[form.id]
    return " ".join([first, *(modifier.derivation for modifier in form.modifiers)])


def _stands_in(surrogate: Surrogate) -> str:
    pattern = surrogate.pattern
    return f"{pattern.capitalize()}: {_PATTERNS[pattern]}. It gives up {surrogate.gives_up}."


def _surrogate(problem: Problem, goal: Goal, chosen: Measured) -> tuple[str, str] | None:
    form, cost = chosen.candidate.form, stated_cost(problem.answers)
    surrogate = form.objective and form.objective.surrogate
    if form.origin == "likelihood" and not goal.has_steps:
        surrogate = None
    measured = f"Measured against the true cost: {chosen.findings[0].headline}."
    if cost and (broken := obstacles(cost) or (["discontinuous"] if goal.has_steps else [])):
        how = (
            "Margin relaxation: each step in the cost becomes a ramp. It gives up the exact cost near "
            "each step."
        )
        if surrogate:
            how = _stands_in(surrogate)
        elif form.id != RELAXED:
            how = f"{chosen.name} is trained on in its place."
        return f"No: your cost is {' and '.join(broken)}.", f"{how} {measured}"
    if surrogate:
        return (
            f"No: {surrogate.of} is {surrogate.breaks}.",
            f"{_stands_in(surrogate)} {measured}",
        )
    return None


def _tally(chosen: Measured) -> str:
    ran, first = [found.status for found in chosen.findings if found.status != "skipped"], chosen.findings[0]
    told = f"{ran.count('fail') or 'None'} of {len(ran)} checks failed"
    limits = ", ".join(found.check for found in chosen.findings if found.status == "limit")
    told += f", and the checklist explains a limit under {limits}." if limits else "."
    return f"{told} The main one: {first.headline}." if first.status == "limit" else told


def _on_your_data(problem: Problem, chosen: Measured) -> str:
    in_rows = all(recording.fits_a_row for recording in recordings_for(problem.answers))
    if in_rows and chosen.candidate.loss.kind.tabular:
        return "`recipe validate` tries it on your data."
    return "Compare it with its rivals on held-out data."


def why(chosen: Measured) -> str:
    """Where the loss comes from. What a modifier adds is in its name, and in the steps."""
    form = chosen.candidate.form
    return form.objective.derivation if form.objective and not chosen.terms else _derivation(chosen)


def step_lines(problem: Problem, goal: Goal, chosen: Measured, built_in: list[str], brief: bool) -> list[str]:
    """With `brief`, they leave out what `why` and the decision have said."""
    form, metric = chosen.candidate.form, metric_in(problem.answers)
    derivation = _derivation(chosen).removeprefix(why(chosen) if brief and not metric else "")
    base = form.objective.origin if form.objective else form.origin
    from_likelihood = base == "likelihood" and form.origin != "surrogate"
    stand_in = _surrogate(problem, goal, chosen)
    costs = " ".join(filter(None, [_said(problem, 4), "" if brief else chosen.candidate.decision]))
    if from_likelihood:
        third = f"Yes. {_said(problem, 3)} {derivation}"
        fourth = costs or f"{NOT_NEEDED}: the likelihood already gives the loss."
        tractable = f"{NOT_NEEDED}: a log-likelihood is smooth enough to train on."
    else:
        third = f"No likelihood alone gives this loss. {_said(problem, 3)}"
        fourth = f"{costs} {derivation}".strip() or "Your goal sets the cost."
        tractable = (
            f"Yes: {chosen.findings[1].headline}."
            if chosen.findings[1].status != "fail"
            else f"No: {chosen.findings[1].headline}."
        )
    fifth, sixth = stand_in or (tractable, f"{NOT_NEEDED}: nothing has to stand in for it.")
    limits = [found.check for found in chosen.findings if found.status == "limit"]
    known = f"Known limits: {', '.join(limits)}" if limits else "It has no known limit"
    pages = [page for page in (form.objective, *form.modifiers) if page and page.citation]
    source = (
        f"It exists: {'; '.join(page.citation.rstrip('.') for page in pages)}."
        if form.objective and pages
        else "It is built for your problem."
    )
    lines = [
        _said(problem, 1),
        f"{_said(problem, 2)} {metric.rewards if metric and not brief else ''}",
        third,
        fourth,
        fifth,
        sixth,
        f"It recovers {form.minimizer}. Its origin: {origins()[form.origin].tag}.",
        _tally(chosen) if brief else f"See the checklist. {known}.",
        f"{source} {'Libraries have it built in. ' * bool(built_in)}{_on_your_data(problem, chosen)}",
    ]
    return [" ".join(line.split()) for line in lines]


def nine_steps(problem: Problem, goal: Goal, chosen: Measured, built_in: list[str]) -> list[str]:
    lines = zip(step_titles(), step_lines(problem, goal, chosen, built_in, brief=False), strict=True)
    return [f"{number}. {title} {line}".strip() for number, (title, line) in enumerate(lines, 1)]
