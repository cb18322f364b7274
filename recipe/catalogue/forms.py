"""An objective on one target, with its modifiers applied: a loss that lacks only its parameter values."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from recipe.catalogue import library
from recipe.catalogue.distributions import of_counts
from recipe.catalogue.models import Modifier, Objective, Parameter
from recipe.catalogue.modifying import new_parts, new_predictions
from recipe.catalogue.numbers import Range, axes_of, tidy
from recipe.catalogue.questions import Answers
from recipe.catalogue.traits import lacks, misfit
from recipe.errors import InputError, quote, suggest
from recipe.formula.evaluate import calculate
from recipe.formula.rewrite import inline, standalone
from recipe.formula.syntax import parse
from recipe.goals.quantiles import Quantile
from recipe.loss.definition import Loss
from recipe.targets import target_named
from recipe.targets.signature import Dims

_ELEMENTWISE = "mean(loss())"  # The variant of a loss that scores each entry of a vector on its own.
_LEVEL = Parameter.model_validate(
    {
        "default": 0.5,
        "above": 0,
        "below": 1,
        "from": ["level", "cost_under / (cost_under + cost_over)"],
        "about": "The quantile to read off the fitted distribution.",
    }
)


@dataclass(frozen=True)
class Form:
    id: str
    target: str
    parts: dict[str, str]  # `loss`, and whichever it has of the others that a modifier may call.
    predicts: dict[str, str]  # From each goal that it serves to the formula of its prediction.
    origin: str
    minimizer: str
    objective: Objective | None = None
    modifiers: tuple[Modifier, ...] = ()
    params: dict[str, Parameter] = field(default_factory=dict)
    outputs: dict[str, Dims] = field(default_factory=dict)
    learned: dict[str, Dims] = field(default_factory=dict)
    label: Dims | None = None
    size: int | None = None
    density: str | None = None
    distribution: dict[str, str] = field(default_factory=dict)  # What else its page says of that density.
    penalty: str | None = None
    traits: frozenset[str] = frozenset()
    output: str = ""
    assumptions: tuple[str, ...] = ()
    breaks: tuple[str, ...] = ()
    unmodified: "Form | None" = None  # The form before its first modifier.
    misfit: str = ""  # Why a modifier's derivation does not hold for this loss. Empty if all do.

    @property
    def name(self) -> str:
        return "+".join([self.id, *(modifier.id for modifier in self.modifiers)])


def _parts_used(objective: Objective, target: str) -> dict[str, str]:
    parts = {}
    for name in objective.uses:
        formula = parts[name] = form_of(library.objectives()[name], target).parts["loss"]
        parts |= {f"{name}_{line}": standalone(line, formula) for line, _ in parse(formula).lines}
    return parts


def form_of(objective: Objective, target: str, options: Collection[str] = ()) -> Form:
    """`options` names the parameters that were given, some of which switch a part of the formula on."""
    if target not in objective.targets:
        target_named(target)
        raise InputError(
            f"`{objective.id}` is not defined for the target `{target}`.",
            f"It takes: {', '.join(objective.targets)}.",
        )
    sources = [library.objectives()[name] for name in objective.shares] or [objective]
    source = next(page for page in sources if target in page.targets)
    here = source.on(target)
    params = source.params | {name: option.spec for name, option in source.optional.items()}
    element = inline(source.formula or "", _parts_used(source, target))
    for name, option in source.optional.items():
        if name in options:
            element = inline(option.formula, {"loss": element})
    formula = element if here.formula == source.formula else inline(here.formula or "", {"loss": element})
    parts = {"loss": formula}
    if here.formula and parse(here.formula).text == _ELEMENTWISE:
        parts["element"] = element
    tails = {"log_sf": here.log_sf, "log_cdf": here.log_cdf, "lowest": here.lowest, **here.parts}
    parts |= {name: standalone(text, formula) for name, text in tails.items() if text}
    density = source.density and standalone(source.density, formula)
    if here.constant:
        parts["nll"] = formula if here.constant == "0" else inline(f"loss() + ({here.constant})", parts)
        density = inline("-nll()", parts)
    predicts, distribution = (
        {name: standalone(text, formula) for name, text in each.items()}
        for each in (here.predicts, here.distribution)
    )
    is_whole = target_named(target).whole
    if "log_step" in distribution and (is_whole or "tries" in distribution):
        distribution = of_counts(distribution, as_shares=not is_whole)
        predicts[Quantile.name] = distribution.pop("quantile")
    if predicts.get(Quantile.name) and density:
        params = params | {"level": _LEVEL}
    return Form(
        id=objective.id,
        target=target,
        parts=parts,
        predicts=predicts,
        distribution=distribution,
        origin=objective.origin,
        minimizer=objective.minimizer,
        objective=objective,
        params=params,
        outputs=here.outputs,
        learned=source.learned,
        label=source.label,
        size=source.size,
        density=density,
        traits=frozenset(source.traits),
        output=source.output or "z is the prediction itself, with no activation.",
        assumptions=tuple(objective.on(target).assumptions),
        breaks=tuple(objective.breaks),
    )


def modify(form: Form, modifier: Modifier) -> Form:
    """The modified form. If it can be built but does not mean what the modifier says, `misfit` tells why."""
    here = modifier.on(form.target)
    if form.target not in modifier.targets:
        raise InputError(
            f"`{modifier.id}` is not defined for the target `{form.target}`.",
            f"It takes: {', '.join(modifier.targets)}.",
        )
    reason = misfit(form, modifier)
    try:
        parts, density = new_parts(form, modifier)
    except InputError as error:
        raise (InputError(reason) if reason else error) from None
    # Off the losses that its page lists, a modifier may still apply, but the page's claims do not carry over.
    listed = not modifier.fits or any(not lacks(form, modifier, row.needs) for row in modifier.fits)
    minimizer = modifier.minimizer or form.minimizer
    if not listed and (modifier.minimizer or modifier.predict):
        minimizer = f"{form.minimizer}, as changed by `{modifier.id}`"
    outputs = here.outputs or form.outputs
    if modifier.per_member:
        outputs = dict.fromkeys(outputs or ["z"], ("K",))
    return replace(
        form,
        parts=parts,
        predicts=new_predictions(form, modifier),
        density=density,
        traits=form.traits - {*here.drops} | {*modifier.adds_traits},
        origin=(modifier.origin or form.origin) if listed else "hybrid",
        minimizer=minimizer,
        modifiers=(*form.modifiers, modifier),
        unmodified=form.unmodified or form,
        misfit=form.misfit or reason,
        params=form.params | modifier.params,
        outputs=(outputs or {"z": ()}) | modifier.adds_outputs if modifier.adds_outputs else outputs,
        label=form.label if modifier.label is None else modifier.label,
        penalty=modifier.penalty or form.penalty,
        output=modifier.output or f"{form.output} {modifier.adds_to_output}".strip(),
        assumptions=(*form.assumptions, *here.assumptions),
        breaks=(*form.breaks, *modifier.breaks),
    )


def form_named(name: str, target: str | None = None, options: Collection[str] = ()) -> Form:
    """The form behind a name such as `poisson+exposure_offset`, by default on its first target."""
    objective, modifiers = library.split(name)
    shared = [each for each in objective.targets if all(each in modifier.targets for modifier in modifiers)]
    form = form_of(objective, target or (shared or objective.targets)[0], options)
    for modifier in modifiers:
        form = modify(form, modifier)
    return form


def sound_form_named(name: str, target: str | None = None, options: Collection[str] = ()) -> Form:
    """The same, but a misfit is refused: with no answers behind a name, no check would catch it."""
    form = form_named(name, target, options)
    if form.misfit:
        raise InputError(form.misfit)
    return form


def _from_answers(parameter: Parameter, answers: Answers) -> Any:
    for source in parameter.sources:
        names = parse(source).free_names
        if all(answers.get(name) is not None for name in names):
            return tidy(calculate(source, {name: answers[name] for name in names}).tolist())
    return parameter.default


def bind(form: Form, given: Mapping[str, Any], answers: Answers, predict: str | None = None) -> Loss:
    """The loss, with each parameter as given, else computed from the answers, else at its default."""
    predict = predict or next(iter(form.predicts.values()), None)
    texts = [text for text in (form.parts["loss"], predict, form.density, form.penalty) if text]
    read = list(dict.fromkeys(name for text in texts for name in parse(text).free_names))
    params = {name: _from_answers(spec, answers) for name, spec in form.params.items() if name in read}
    for name, value in given.items():
        try:
            if name in form.params:
                value = form.params[name].range.read(name, value)
            elif form.objective is None and name in read:
                value = Range(axes=axes_of(value)).read(name, value)
            else:
                known = form.params if form.objective else [each for each in read if each not in ("y", "z")]
                raise InputError(f"`{form.name}` has no parameter {quote(name)}.", suggest(name, known))
        except InputError as error:
            raise error.at("loss", "params", name) from None
        if name in read:
            params[name] = value
    return Loss(
        name=form.name,
        target=form.target,
        formula=form.parts["loss"],
        params=params,
        outputs=form.outputs,
        learned=form.learned,
        label=form.label,
        size=answers.get("class_count") or form.size,
        predict=predict,
        density=form.density,
        penalty=form.penalty,
    )


def loss_named(name: str, target: str | None = None, params: Mapping[str, Any] | None = None) -> Loss:
    """A catalogue loss with no answers behind it. It predicts the first thing that its entry lists."""
    return bind(sound_form_named(name, target, params or ()), params or {}, {})
