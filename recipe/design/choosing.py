"""Pick the loss. The catalogue only nominates: whatever is chosen or offered has passed its checks."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain, islice

from recipe.catalogue.forms import form_named
from recipe.catalogue.questions import departures, origins
from recipe.checks.findings import Finding, all_hold
from recipe.design import constructing, matching
from recipe.design.answers import Problem, resolve, spelled
from recipe.design.matching import Candidate
from recipe.design.measuring import measure
from recipe.design.model import Design, Insisted, Named, Term
from recipe.errors import InputError, NothingFitsError
from recipe.formula.rewrite import standalone
from recipe.loss.definition import Loss
from recipe.targets.structures import TARGETS

_MOST_ALTERNATIVES = 12


@dataclass(frozen=True)
class Measured:
    candidate: Candidate
    findings: list[Finding]
    terms: list[Term] = field(default_factory=list)
    objection: str = ""  # From its page, where no check can show it.

    @property
    def name(self) -> str:
        return self.candidate.loss.name

    @property
    def fits(self) -> bool:
        return all_hold(self.findings) and not self.objection

    @property
    def flaw(self) -> Finding | None:
        """Its first failure, or else a limit of its minimizer."""
        failures = [found for found in self.findings if found.status == "fail"]
        return next(iter(failures or [found for found in self.findings[:1] if found.status == "limit"]), None)


def measured(
    candidate: Candidate, problem: Problem, terms: list[Term] | None = None, objection: str = ""
) -> Measured:
    findings = measure(candidate.loss, problem, origins()[candidate.form.origin].tag, terms or ())
    return Measured(candidate, findings, terms or [], objection)


def _nominees(problem: Problem) -> Iterator[Candidate]:
    return chain(constructing.from_cost(problem), matching.matches(problem.answers))


def _nothing_fits(problem: Problem, closest: Measured | None) -> NothingFitsError:
    answers = problem.answers
    special = departures(answers)
    told = ", ".join(
        f"{key}: {spelled(answers[key])}"
        for key in ("target", "goal", "cost_shape", *special)
        if key in answers
    )
    lines = [f"Nothing fits: recipe knows no loss that means what you asked for ({told})."]
    if closest and closest.flaw:
        lines.append(f"It tried {closest.name}, which fails: {closest.flaw.headline}.")
    if answers["labels"] == "some_wrong" and "noise_rate" not in answers:
        lines.append("With a `noise_rate`, even a rough one, the wrong labels could be corrected for.")
    for key in special:
        try:
            if key != "labels" and next(
                _nominees(resolve({k: v for k, v in problem.given.items() if k != key})), None
            ):
                lines.append(f"Something would fit without `{key}: {spelled(answers[key])}`.")
        except InputError:  # Other answers lean on this one.
            continue
    return NothingFitsError(
        " ".join(
            [*lines, "You can give a formula of your own as `loss.formula`, and recipe will measure it."]
        )
    )


def best(problem: Problem) -> Measured:
    first = None
    for candidate in _nominees(problem):
        tried = measured(candidate, problem)
        if tried.fits:
            return tried
        first = first or tried
    raise _nothing_fits(problem, first)


def remedy(problem: Problem, failing: str, minimizer: Finding) -> str | None:
    """What to do about a loss that does not mean what was asked for."""
    try:
        winner = best(problem).candidate.loss
    except NothingFitsError:
        return None
    use = (
        f"Use {winner.name}"
        if winner.name != failing
        else "Leave out `params`, so that they follow from the answers"
    )
    if failing == constructing.OWN:
        use += ", or say with `loss.predict` how its outputs are read"
    recovered = re.search(r"recovers the (mean|median),", minimizer.headline)
    return (
        f"{use}, or change `goal` to {recovered[1]}."
        if recovered
        else f"{use}, or change the answer that is not true."
    )


def _named(named: Named, problem: Problem) -> Candidate:
    answers = problem.answers
    try:
        if named.use:
            built = (found.form for found in constructing.from_cost(problem) if found.form.name == named.use)
            form = next(built, None) or form_named(named.use, answers["target"], named.params)
        else:
            form = constructing.own_formula(
                str(named.formula), answers["target"], named.params, answers.get("class_count")
            )
        if named.predict:
            # For classes it may give probabilities, which the goal's own rule then turns into a call.
            classes = TARGETS[form.target].family in ("binary", "classes", "flags")
            decides = bool(re.search("[<>]|argm", named.predict))
            gives = (
                "probability"
                if classes and not decides
                else "quantile"
                if "cost_under" in answers
                else answers["goal"]
            )
            form = replace(form, predicts={gives: standalone(named.predict, form.parts["loss"])})
        found = matching.candidate(form, answers, named.params)
        _ = found.loss.graph, found.loss.prediction
    except InputError as error:
        raise error.at("loss", "use" if named.use else "formula") from None
    return found


def choose(problem: Problem, insisted: Insisted | None = None) -> Measured:
    constructing.cost_as_loss(problem)
    if insisted is None or not (insisted.use or insisted.formula or insisted.terms or insisted.params):
        return best(problem)
    if insisted.terms:
        if insisted.params:
            raise InputError("`params` belongs inside each term.", key=("loss", "params"))
        parts = []
        for place, term in enumerate(insisted.terms):
            try:
                parts.append((_named(term, problem), term.weight))
            except InputError as error:
                error.key = ("loss", "terms", place, *error.key[1:])
                raise
        candidate, terms = constructing.summed(parts, problem.answers)
        return measured(candidate, problem, terms)
    if insisted.use or insisted.formula:
        return measured(_named(insisted, problem), problem)
    return measured(
        matching.candidate(best(problem).candidate.form, problem.answers, insisted.params), problem
    )


def current(problem: Problem) -> Measured | None:
    """What the user trains on today."""
    if not (text := problem.answers.get("current")):
        return None
    try:
        return measured(constructing.named_or_written(text, problem.answers, {}), problem)
    except InputError as error:
        error.key = ("answers", "current")
        raise


def others(problem: Problem, chosen: Measured) -> list[Measured]:
    """The other losses that fit, best first, and then the tempting ones that do not."""
    found = {chosen.name: chosen}
    for candidate in islice(_nominees(problem), _MOST_ALTERNATIVES):
        if candidate.loss.name not in found:
            found[candidate.loss.name] = measured(candidate, problem)
    for candidate, objection in matching.temptations(problem.answers):
        if candidate.loss.name not in found:
            tried = measured(candidate, problem, objection=objection)
            if tried.flaw or objection:
                found[tried.name] = tried
    return sorted(list(found.values())[1:], key=lambda each: not each.fits)


def rivals_of(problem: Problem, design: Design) -> Iterator[tuple[Loss, bool]]:
    """A stored design's alternatives that can be trained, each with whether it passed the checks."""
    for listed in design.alternatives:
        text = problem.answers.get("current") if listed.loss == constructing.OWN else listed.loss
        try:
            loss = constructing.named_or_written(str(text), problem.answers, {}).loss
        except InputError:  # It was built for the problem, or a later catalogue has dropped it.
            continue
        if "flat" not in constructing.obstacles(loss):
            yield loss, listed.fits
