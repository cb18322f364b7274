"""What an objective, a modifier and a decision rule may say in their YAML."""

from dataclasses import fields
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, PlainValidator, model_validator

from recipe.catalogue.numbers import Range, axes_of
from recipe.catalogue.questions import Condition, expand_groups, origins, questions
from recipe.targets import targets
from recipe.targets.signature import Dims


def _among(known: Any, values: Any) -> Any:
    if unknown := [value for value in values if value not in known]:
        raise ValueError(f"unknown: {unknown}")
    return values


def _condition(raw: Any) -> Condition:
    condition = Condition.of(raw)
    for option in condition.options:
        for key in _among(questions(), option):
            _among([*(choice.value for choice in questions()[key].choices), "given"], option[key])
    return condition


When = Annotated[Condition, PlainValidator(_condition)]
Targets = Annotated[tuple[str, ...], AfterValidator(lambda names: _among(targets(), expand_groups(names)))]
OriginKey = Annotated[str, AfterValidator(lambda key: _among(origins(), [key])[0])]


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Parameter(Model):
    default: Any
    about: str
    # Formulas over the answers; the first that can be run is used.
    sources: list[str] = Field([], alias="from")
    range: Annotated[Range, PlainValidator(lambda raw: Range(**raw))]

    @model_validator(mode="before")
    @classmethod
    def _gather_range(cls, raw: dict[str, Any]) -> dict[str, Any]:
        bounds = {field.name: raw[field.name] for field in fields(Range) if field.name in raw}
        rest = {key: value for key, value in raw.items() if key not in bounds}
        return rest | {"range": bounds | {"axes": axes_of(raw["default"])}}


class Row(Model):
    """A line of `fits` or `tempting`. Any key that is not a field is part of its condition."""

    when: When
    rank: int = 0  # Lower wins.
    because: str = ""  # Why it loses, where that is a preference that no check measures.
    base: dict[str, Any] = {}  # The answers that the loss under a modifier must fit instead.
    needs: list[str] = []  # Traits of the loss under a modifier.
    only: list[str] = []  # The objectives that a modifier is offered on.

    @model_validator(mode="before")
    @classmethod
    def _gather_condition(cls, raw: dict[str, Any]) -> dict[str, Any]:
        own = {key: value for key, value in raw.items() if key in cls.model_fields}
        return own | {"when": {key: value for key, value in raw.items() if key not in own}}


class Surrogate(Model):
    of: str
    breaks: str
    pattern: Literal["margin relaxation", "pairwise decomposition", "metric-aware gradients"]
    gives_up: str


class Claims(Model):
    """Measured by the tests, in the outputs and learned parameters. None claims nothing."""

    convex: bool | None
    smooth: bool | None  # The gradient has no jumps.


class Option(Model):
    """A parameter that changes the formula only when it is given."""

    spec: Parameter
    formula: str


class Variant(Model):
    """What differs on one target. `loss()` stands for the main formula."""

    formula: str | None = None
    outputs: dict[str, Dims] = {}
    predicts: dict[str, str] = {}
    constant: str | None = None  # What the formula drops from the negative log-likelihood.
    log_sf: str | None = None  # log P(Y >= y)
    log_cdf: str | None = None  # log P(Y <= y)
    # More of its distribution, for decisions. `distributions.py` says which parts it reads.
    distribution: dict[str, str] = {}
    parts: dict[str, str] = {}  # Further formulas that a modifier may call. `Modifier` lists them.
    lowest: str | None = None  # The least that the formula can be for each label, where that is not 0.
    substitute: dict[str, str] = {}
    needs: list[str] = []  # The traits without which a modifier's derivation does not hold.
    drops: list[str] = []  # Traits that the loss no longer has, goals that it no longer serves, or `density`.
    preferred: str | None = None  # Used in place of a modifier's `formula` where the loss has its parts.
    restates: dict[str, str] = {}  # The density and other parts after a modifier, where the loss has them.
    adds_predicts: dict[str, str] = {}
    assumptions: list[str] = []


class Page(Variant):
    """What objectives and modifiers have in common."""

    id: str
    name: str
    aliases: list[str] = []
    chapter: int | None = None
    source: str = ""
    derivation: str
    targets: Targets = tuple(targets())
    params: dict[str, Parameter] = {}
    label: Dims | None = None
    variants: dict[str, Variant] = {}
    output: str = ""
    minimizer: str = ""
    assumptions: list[str] = Field(min_length=1)
    breaks: list[str] = Field(min_length=1)
    fits: list[Row] = []
    tempting: list[Row] = []

    @property
    def citation(self) -> str:
        return f"loss-functions-lab, chapter {self.chapter}" if self.chapter else self.source

    def on(self, target: str) -> Variant:
        """The page with one target's differences applied."""
        if (variant := self.variants.get(target)) is None:
            return self
        return self.model_copy(update={name: getattr(variant, name) for name in variant.model_fields_set})


class Objective(Page):
    family: str
    origin: OriginKey
    origin_is_ours: bool = False  # The book defines the loss but gives it no tag.
    surrogate: Surrogate | None = None
    shares: list[str] = []  # The same function as the first of these that has the target.
    uses: list[str] = []  # Objectives that the formula calls, whole as `id()` or by line as `id_line()`.
    optional: dict[str, Option] = {}
    learned: dict[str, Dims] = {}
    size: int | None = None
    density: str | None = None
    traits: list[str] = []
    claims: Claims


class Modifier(Page):
    """Its formulas call the parts of the loss under it.

    `loss()` is always there. `nll()`, `density()`, `log_sf()` and `log_cdf()` come with a distribution,
    `element()` with an elementwise loss, and `own_count()` with a `count` line. `over_kept()` is the loss on
    the entries under `mask`. `seen_y()` and `seen_z()` are y and z as earlier modifiers pass them on.
    From a page's `parts` come `given_entry()`, the loss of a row that is watched from `cutoff` on; `log_sd()`
    with `average()` or `log_average()`; `log_zero()` and `log_not_zero()`, for the chance of a 0;
    `log_width()`, for the scale of its noise around z; and `log_grain()`, for a spread too small to matter.
    After a cutoff, `least()` is the least value that could be recorded.
    Its predictions call `predict()`, and `even_odds()` for the z at which yes and no are as likely.
    """

    order: int  # Lower ones are applied first, and no two of the same order are offered together.
    origin: OriginKey | None = None
    adds_outputs: dict[str, Dims] = {}
    predict: str | None = None  # Rewrites every prediction.
    adds_to_output: str = ""  # Follows what the loss under it says of its outputs.
    per_member: bool = False  # A row is a group, and every output has an entry for each member.
    is_likelihood: bool = False
    reweights: bool = False  # It only says how much each row counts.
    adds_traits: list[str] = []
    clashes: dict[str, str] = {}  # From each modifier that it does not go with to the reason.
    penalty: str | None = None


class Rule(Model):
    when: When
    statistic: str = Field(alias="from")
    predict: str
    params: dict[str, Parameter] = {}
    says: str


class Decision(Model):
    """How a goal is read off a fitted distribution. `decisions.yaml` lists what its formulas may call."""

    when: When
    predict: str = "action"
    minimize: str | None = None
    anywhere: bool = False  # The best action may lie far from every outcome.
    least: str | None = None  # No lower action is tried.
    params: dict[str, Parameter] = {}
    says: str
