"""Exact derivatives, as formulas: the same graph serves the checks, the fitter, boosting and print."""

from collections.abc import Sequence

from recipe.errors import FormulaError
from recipe.formula.graph import ONE, ZERO, Node, apply, expand, ordered, total, translate
from recipe.formula.primitives import PRIMITIVES, UNKNOWN
from recipe.formula.syntax import parse


def gradient(result: Node, inputs: Sequence[Node]) -> list[Node]:
    """The gradient of `result`, summed over all its entries, for each input.

    A gradient may be thinner than its input; it broadcasts to the input's shape.
    """
    order = ordered([result])
    moves = set(inputs)
    for node in order:
        if node.args and any(
            rule and arg in moves for arg, rule in zip(node.args, PRIMITIVES[node.op].rules, strict=True)
        ):
            moves.add(node)
    reaching = {result: ONE} if result in moves else {}
    gated: set[Node] = set()
    for node in reversed(order):
        if node not in reaching or not node.args or node in inputs:
            continue
        row = PRIMITIVES[node.op]
        for arg, rule in zip(node.args, row.rules, strict=True):
            if rule is None or arg not in moves:
                continue
            guard = row.gates or node in gated
            piece = _pass_back(node, arg, rule, reaching[node], guard)
            reaching[arg] = apply("add", reaching[arg], piece) if arg in reaching else piece
            if guard:
                gated.add(arg)
    return [reaching.get(node, ZERO) for node in inputs]


def _pass_back(node: Node, arg: Node, rule: str, g: Node, guard: bool) -> Node:
    if rule == UNKNOWN:
        raise FormulaError(f"recipe cannot differentiate `{node.op}` here.")
    if node.op == "expand":
        return total(apply("like", g, node), int(node.detail))
    if node.op == "total":
        return expand(g, int(node.detail))
    scope = {**dict(zip("abc", node.args, strict=False)), "out": node, "g": g}
    script = parse(rule)
    piece = translate(script.result, scope, trusted=True)
    elementwise = PRIMITIVES[node.op].kind == "each"
    if "g" not in script.free_names:
        piece = apply("times" if guard else "multiply", g, piece)
    if elementwise or node.op == "like":
        spread_over = arg.thin - node.thin
        if spread_over:
            piece = apply("like", piece, node)
    else:
        spread_over = frozenset() if piece.scalar else arg.thin - piece.thin
    for axis in sorted(spread_over):
        piece = expand(total(piece, axis), axis) if axis else apply("batch_sum", piece)
    return piece
