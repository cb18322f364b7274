"""A loss as data, and the graphs that follow from it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from recipe.errors import FormulaError, quote
from recipe.formula import advice, queries
from recipe.formula.evaluate import calculate, shared_inputs
from recipe.formula.graph import ONE, ZERO, Node, apply, build, constant, ordered, variable
from recipe.formula.members import for_each_member
from recipe.formula.primitives import CONSTANTS, HELD_FIXED
from recipe.formula.syntax import parse
from recipe.loss.shapes import Uses, infer_label, infer_outputs
from recipe.targets import target_named
from recipe.targets.base import Target
from recipe.targets.columns import COLUMNS
from recipe.targets.signature import Dims, Signature, is_log_probability, resolve

Value = float | list[float] | list[list[float]]
# One zero per example, which gives a value shared by the batch its batch axis. No formula can name it.
ROWS = variable("<rows>")
ROWS_ON_A_GRID = 128  # At a time, which keeps their tables near 50 MB.


@dataclass(frozen=True)
class Graph:
    value: Node  # One number per example.
    count: Node  # The example's share of the denominator: the mean is sum(value) / max(sum(count), 1).
    names: dict[str, Node]  # The formula's named lines.


@dataclass(frozen=True)
class Loss:
    """Everything needed to run a loss. Shapes that are left out are read from the formula."""

    name: str
    target: str
    formula: str
    params: Mapping[str, Value] = field(default_factory=dict)
    outputs: Mapping[str, Dims] = field(default_factory=dict)
    learned: Mapping[str, Dims] = field(default_factory=dict)
    label: Dims | None = None
    size: int | None = None
    predict: str | None = None  # Raw outputs to the prediction or decision. The first output, if None.
    density: str | None = None  # The log-probability of `y`, for a loss that predicts a distribution.
    penalty: str | None = None  # A prior's cost on the model's `weights`, added once to the summed loss.

    @property
    def kind(self) -> Target:
        return target_named(self.target)

    @cached_property
    def _uses(self) -> Uses:
        return Uses(parse(self.formula))

    @cached_property
    def output_dims(self) -> dict[str, Dims]:
        return dict(self.outputs) or infer_outputs(self._uses, self.kind)

    @cached_property
    def data_dims(self) -> dict[str, Dims]:
        """`y` and the other columns that the formula or its prediction reads."""
        read = [name for text in (self.formula, self.predict) if text for name in parse(text).free_names]
        first = next(iter(self.output_dims.values()))
        dims: dict[str, Dims] = {}
        if "y" in read:
            inferred = infer_label(self._uses, self.kind, self.output_dims, set(self.params))
            dims["y"] = inferred if self.label is None else self.label
        for name in read:
            if name in COLUMNS and name not in {*self.params, *self.output_dims, *self.learned}:
                dims[name] = first if COLUMNS[name].per_item else ()
        along = any("mask" in loose for loose, _ in self._uses.on_an_axis()) or self._uses.calls("ctc")
        if "mask" in dims and along:
            dims["mask"] = first[:1]
        return dims

    @cached_property
    def inputs(self) -> dict[str, Node]:
        """The node for each output, learned parameter, data column and parameter."""
        dims = {**self.output_dims, **self.learned, **self.data_dims}
        nodes = {name: variable(name, len(shape), boolean=name == "mask") for name, shape in dims.items()}
        if clash := sorted(nodes.keys() & self.params.keys()):
            raise FormulaError(f"`{clash[0]}` is an input of the formula, so it cannot also be a parameter.")
        return nodes | shared_inputs(self.params)[0]

    @property
    def output_nodes(self) -> list[Node]:
        return [self.inputs[name] for name in self.output_dims]

    @cached_property
    def _masked(self) -> dict[str, Node]:
        scope = dict(self.inputs)
        if "mask" in self.data_dims:
            # Whatever lies in a padded slot, even NaN, is replaced before the formula can touch it.
            over = self.data_dims["mask"]
            for name, dims in (self.output_dims | self.data_dims).items():
                if name != "mask" and dims[: len(over)] == over:
                    scope[name] = apply("where", scope["mask"], scope[name], self.filler(name))
        return scope

    def with_aliases(self, scope: dict[str, Node]) -> dict[str, Node]:
        aliases = {f"z{position}": scope[name] for position, name in enumerate(self.output_dims, 1)}
        if len(aliases) == 1:
            aliases["z"] = aliases["z1"]
        return aliases | scope

    def filler(self, name: str) -> Node:
        """A harmless value for a slot that is masked out."""
        if name in COLUMNS:
            return constant(COLUMNS[name].neutral)
        if name == "y":
            return ONE if self.kind.open_below else ZERO
        return constant(-1) if is_log_probability(name) else ZERO

    def build(self, text: str, masked: bool = True) -> tuple[Node, dict[str, Node]]:
        """Any formula over this loss's inputs, such as `predict`: its result and its named lines."""
        return self._build(text, self._masked if masked else self.inputs)

    def _build(self, text: str, inputs: dict[str, Node]) -> tuple[Node, dict[str, Node]]:
        script, scope = parse(text), self.with_aliases(inputs)
        for name in script.free_names:
            if name not in scope and name not in CONSTANTS:
                raise FormulaError(
                    f"The formula uses {quote(name)}, which is not defined.",
                    advice.for_variable(name, [*scope, "y", *COLUMNS]),
                )
        return build(script, scope)

    @property
    def is_grouped(self) -> bool:
        """An example is a group with one label, and each output has an entry for each member."""
        return self.kind.is_number and self.data_dims.get("y") == () and bool(self.data_dims.get("mask"))

    def _for_each_member(self, text: str) -> tuple[Node, dict[str, Node]]:
        members = {variable(name): self.inputs[name] for name, dims in self.output_dims.items() if dims}
        root, names = self._build(text, self.inputs | {str(node.detail): node for node in members})
        found = for_each_member([root, *names.values()], members)
        return found[root], {name: found[node] for name, node in names.items()}

    @cached_property
    def prediction(self) -> tuple[Node, dict[str, Node]]:
        """It is wanted for every entry, so no mask hides any."""
        text = self.predict or "z1"
        script = parse(text)
        has_lists = any(isinstance(self.params.get(name), list) for name in script.free_names)
        if self.is_grouped and (has_lists or Uses(script).calls("grid")):  # It has axes of its own.
            root, names = self._for_each_member(text)
        else:
            root, names = self.build(text, masked=False)
        if not queries.depends_on(root, *self.output_nodes):
            raise FormulaError(
                "The prediction does not use the model's output, `z`.",
                "Write it as in `exp(z)`.",
                key=("loss", "predict"),
            )
        return root, names

    @cached_property
    def graph(self) -> Graph:
        if self._uses.crosses_rows_twice():
            raise FormulaError(
                "The formula compares every triple of rows, which no batch of a useful size can hold.",
                "Reduce the pairs with `sum` or `logsumexp` before the next `batch_others`.",
            )
        value, names = self.build(self.formula)
        count = names.get("count", ONE)
        if value.rank or count.rank:
            raise FormulaError(
                "The formula gives a vector for each example, not one number.",
                "Reduce it with `sum` or `mean`.",
            )
        if not queries.depends_on(value, *self.output_nodes):
            raise FormulaError(
                "The formula does not use the model's output, `z`.", "Write it as in `(y - z)**2`."
            )
        return Graph(apply("like", value, ROWS), count, names)

    @cached_property
    def fixed_size(self) -> int | None:
        """K, where a list among the parameters decides it. A list of levels to read off does not."""
        read = parse(self.formula).free_names if self.kind.is_number else self.params
        lists = [value for name, value in self.params.items() if isinstance(value, list) and name in read]
        return len(lists[0]) if lists else None

    @cached_property
    def singled_out(self) -> tuple[float, ...]:
        """The classes or positions that the formula names by number."""
        return queries.singled_out(self.graph.value, self.params, self.output_nodes)

    @property
    def builds_tables(self) -> bool:
        """Some step has two axes for each example."""
        return any(node.rank > 1 for node in ordered([self.graph.value]))

    @cached_property
    def predicts_on_a_grid(self) -> bool:
        """Its prediction builds a long vector or a table for each row, so rows go a few at a time."""
        return queries.uses(self.prediction[0], "grid")

    @property
    def picks_entries(self) -> bool:
        return queries.uses(self.graph.value, "pick")

    @cached_property
    def signature(self) -> Signature:
        size, value = self.fixed_size or self.size or self.kind.size, self.graph.value
        held = [node for node in ordered([value]) if node.op in HELD_FIXED]
        outputs, learned, data = (
            {name: resolve(dims, size) for name, dims in group.items()}
            for group in (self.output_dims, self.learned, self.data_dims)
        )
        constants = queries.constants(value, self.params)
        return Signature(
            self.kind,
            outputs,
            learned,
            data,
            size=size,
            coupled=queries.sees_other_rows(value),
            pairwise=queries.pairs_rows(value),
            weighable=not queries.uses(value, "batch_others", "batch_dots", "batch_index"),
            holds=any(queries.depends_on(node, *self.output_nodes) for node in held),
            by_period=self.kind.is_lifetime and "y" in data and queries.counts_off(value, self.inputs["y"]),
            landmarks=constants.landmarks,
            cuts=constants.cuts,
        )


def penalty_strengths(penalty: str, params: Mapping[str, Value]) -> tuple[float, float]:
    """What a penalty charges for each unit of a weight's size, and of its square."""
    one, two = calculate(penalty, params, weights=[[1.0], [2.0]])
    share_of_square = np.round((two - 2 * one) / 2 / one, 12)
    return float((1 - share_of_square) * one), float(share_of_square * one)
