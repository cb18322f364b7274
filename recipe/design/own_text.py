"""From the text that a user typed or pasted to a form: its notation, its outputs and their number."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from recipe.catalogue import library
from recipe.catalogue.forms import Form, bind, form_of, modify
from recipe.catalogue.numbers import axes_of
from recipe.errors import FormulaError, InputError, quote, suggest
from recipe.formula.notation import as_math
from recipe.formula.pasted import normalized
from recipe.formula.primitives import CONSTANTS
from recipe.formula.ranges import Range, with_links
from recipe.formula.syntax import parse
from recipe.loss.definition import Loss
from recipe.loss.shapes import POSITIONAL
from recipe.targets import target_named
from recipe.targets.columns import COLUMNS

OWN = "formula"
DEFAULT_TARGET = "real"


@dataclass(frozen=True)
class Written:
    """A formula, and what its author said about it."""

    text: str
    target: str | None = None
    params: Mapping[str, Any] = field(default_factory=dict)
    ranges: Mapping[str, Range] = field(default_factory=dict)
    numbers: int = 1  # In a prediction.
    classes: int | None = None


def bare(formula: str, target: str, name: str = OWN) -> Form:
    return Form(name, target, {"loss": formula.strip()}, {}, "heuristic", "")


def in_the_language(text: str, written: Written) -> str:
    target = target_named(written.target or DEFAULT_TARGET)
    single = target.is_number or (target.is_class and not target.many_classes)
    lists = any(axes_of(value) and name in text for name, value in written.params.items())
    scalar = single and written.numbers == 1 and not lists
    return normalized(text, scalar=scalar, known=written.params, whole_labels=target.whole)


def _unexplained(text: str, params: Mapping[str, Any]) -> set[str]:
    names = {*parse(text).free_names} - {"y", "z", *CONSTANTS, *COLUMNS, *params}
    return {name for name in names if not POSITIONAL.fullmatch(name)}


def _forms_within(names: set[str], target: str | None) -> Iterator[Form]:
    """The catalogue's losses, alone or with one modifier, that read no names but these."""

    def within(form: Form) -> bool:
        return {*parse(form.parts["loss"]).free_names} <= names

    plain = [
        form
        for page in library.objectives().values()
        for each in ([target] if target else dict.fromkeys([page.targets[0], *page.variants]))
        if each in page.targets
        for options in dict.fromkeys([(), tuple(page.optional)])
        if within(form := form_of(page, each, options))
    ]
    yield from plain
    for form in plain:
        for modifier in library.modifiers().values():
            own = {*modifier.adds_outputs, *parse(modifier.on(form.target).formula or "y").free_names}
            if form.target in modifier.targets and own & {*modifier.adds_outputs, *COLUMNS} <= names:
                try:
                    yield modify(form, modifier)
                except InputError:
                    continue


def _as_shown(written: Written, text: str) -> Form | None:
    """The catalogue loss that `show` prints as this text, if it is one."""
    typed = "".join(written.text.split())
    if not (
        _unexplained(text, written.params) or written.text.strip().splitlines()[-1].lstrip().startswith("L =")
    ):
        return None
    for form in _forms_within({*parse(text).free_names, "y", "z"}, written.target):
        if typed in ("".join(each.split()) for each in (form.parts["loss"], as_math(form.parts["loss"]))):
            own = bare(form.parts["loss"], form.target)
            return replace(
                own,
                params=form.params,
                outputs=form.outputs,
                learned=form.learned,
                label=form.label,
                size=form.size,
            )
    return None


def _shapes(form: Form, names: set[str]) -> Iterator[Form]:
    """The shapes that the formula itself suggests, and then those of the catalogue's losses.

    Names such as `log_scale` and `chosen_logp` mean what they do there.
    """
    read = {*parse(form.parts["loss"]).free_names}
    added = {name: dims for page in library.modifiers().values() for name, dims in page.adds_outputs.items()}
    numbered = sorted(filter(POSITIONAL.fullmatch, read), key=lambda name: int(name[1:])) or ["z"]
    pages = [page for page in library.objectives().values() if form.target in page.targets]
    shaped = [
        replace(form, outputs=page.on(form.target).outputs, learned=page.learned, size=page.size)
        for page in pages
    ]
    if not names:
        yield form
        yield replace(form, label=())  # One label for a whole vector, as a group has.
        for each in shaped:
            if len(each.outputs) == len(numbered) and not each.learned:
                yield replace(each, outputs=dict(zip(numbered, each.outputs.values(), strict=True)))
        return
    known = [each for each in shaped if names & {*each.outputs, *each.learned} and {*each.outputs} <= read]
    whole = [each for each in known if read & added.keys() <= each.outputs.keys()]
    grouped = [replace(each, outputs=dict.fromkeys(each.outputs, ("K",)), label=()) for each in whole]
    for each in [*known, *grouped, form, replace(form, outputs={"z": ("K",)}, label=())]:
        more = {name: dims for name, dims in added.items() if name in names and name not in each.outputs}
        yield replace(each, outputs=(each.outputs or dict.fromkeys(numbered, ())) | more) if more else each


def _first_that_fits(forms: Iterable[Form], written: Written) -> Form:
    errors = []
    for form in forms:
        try:
            _ = loss_of(form, written).graph
            return form
        except FormulaError as error:
            errors.append(error)
    raise errors[0]


def loss_of(form: Form, written: Written) -> Loss:
    """Without the parameters that only its prediction reads."""
    read = parse(form.parts["loss"]).free_names
    return bind(form, {name: value for name, value in written.params.items() if name in read}, {})


def _sized(form: Form, written: Written) -> Form:
    """A vector of numbers has as many entries as the goal needs, or else as the formula picks."""
    if not target_named(form.target).is_number or written.classes:
        return replace(form, size=written.classes or form.size)
    loss = loss_of(form, written)
    if form.size or not any(loss.output_dims.values()) or loss.signature.by_period:
        return form
    picked = [int(place) + 1 for place in loss.singled_out if place % 1 == 0 and place < 200]
    if written.numbers > 1:
        return replace(form, size=written.numbers)
    return replace(form, size=max(picked)) if picked and loss.picks_entries else form


def linked(text: str, written: Written, target: str) -> str:
    return with_links(text, written.ranges, target_named(target).many_classes) if written.ranges else text


def own_form(written: Written) -> Form:
    try:
        text = in_the_language(written.text, written)
    except InputError:
        if written.target:
            raise
        # `show` prints vectors too.
        text = normalized(written.text, scalar=False, known=written.params, whole_labels=False)
    form = _as_shown(written, text) or _first_that_fits(
        _shapes(bare(text, written.target or DEFAULT_TARGET), _unexplained(text, written.params)), written
    )
    outputs = loss_of(form, written).output_dims
    for name in written.ranges:
        if name not in outputs:
            raise InputError(
                f"The formula has no output {quote(name)}.",
                suggest(name, outputs),
                key=("loss", "outputs", name),
            )
    return _sized(replace(form, parts={"loss": linked(form.parts["loss"], written, form.target)}), written)
