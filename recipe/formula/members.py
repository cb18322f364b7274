"""A formula for one member of a group, run on all the members at once."""

from collections.abc import Iterable, Mapping

from recipe.formula.graph import Node, apply, expand, ordered


def for_each_member(roots: Iterable[Node], inputs: Mapping[Node, Node]) -> dict[Node, Node]:
    """From each node to the same with the members' axis first. `inputs` are those that have that axis."""
    done = dict(inputs)
    for node in ordered(roots):
        if node in inputs:
            continue
        if not node.args or node.op == "grid":
            done[node] = expand(node, 1)
        elif node.op == "expand":
            done[node] = expand(done[node.args[0]], int(node.detail) + 1)
        elif node.op == "number":
            done[node] = apply("multiply", *(done[arg] for arg in node.args))
        else:
            done[node] = apply(node.op, *(done[arg] for arg in node.args))
    return done
