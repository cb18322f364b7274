"""The parts that every exported file has: its docstring, imports, constants and helpers."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from recipe.export.guarding import guarded
from recipe.export.printing import Printer, constant_name, literal
from recipe.export.spellings import Dialect
from recipe.formula.graph import Node, ordered
from recipe.formula.rewrite import inline
from recipe.loss.definition import ROWS, ROWS_ON_A_GRID, Loss
from recipe.targets.columns import COLUMNS
from recipe.targets.signature import is_log_probability


@dataclass(frozen=True)
class About:
    """What a module says about where it came from."""

    source: str
    problem: str = ""
    output: str = ""
    decision: str = ""
    tuning: tuple[tuple[str, str], ...] = ()
    rule: str = ""  # Code in numpy that turns predictions into calls.


def as_prose(text: str) -> str:
    """Text that cannot end a docstring or a comment, or hide in one."""
    printable = "".join(c if c.isprintable() else " " for c in text)
    return " ".join(printable.replace("\\", "/").replace('"', "'").split())


def wrapped(text: str, indent: str = "", first: str | None = None) -> str:
    return textwrap.fill(
        as_prose(text), 100, initial_indent=indent if first is None else first, subsequent_indent=indent
    )


def tuple_text(parts: Sequence[object]) -> str:
    return f"({parts[0]},)" if len(parts) == 1 else f"({', '.join(map(str, parts))})"


def describe_inputs(loss: Loss) -> str:
    soft = loss.kind.many_classes and loss.data_dims.get("y")
    meanings = dict.fromkeys(loss.output_dims, "the model's raw output, before any sigmoid, softmax or exp")
    meanings |= {name: "a log-probability" for name in loss.output_dims if is_log_probability(name)}
    meanings |= {name: column.meaning for name, column in COLUMNS.items()}
    meanings |= {"y": "a probability for each class" if soft else loss.kind.domain}
    if "label_variance" in loss.data_dims:
        meanings["y"] = f"the measurement of {loss.kind.domain}, wherever its error took it"
    rows = [
        f"{name} {tuple_text(['N', *dims])}: {meanings[name]}"
        for name, dims in (loss.output_dims | loss.data_dims).items()
    ]
    rows += [
        f"{name} {tuple_text(dims)}: learned along with the model" for name, dims in loss.learned.items()
    ]
    return "\n".join(wrapped(row, " " * 8, " " * 4) for row in rows)


def indented(lines: Iterable[str]) -> str:
    return textwrap.indent("\n".join(lines), "    ")


def body(
    dialect: Dialect, loss: Loss, roots: Sequence[Node], names: dict[str, Node]
) -> tuple[list[str], list[str]]:
    """The lines that lead up to the roots, and an expression for each."""
    roots = list(roots)
    if dialect.name != "numpy":
        safe = guarded(roots, {loss.inputs[name] for name in loss.signature.free})
        roots, names = (
            [safe[root] for root in roots],
            {name: safe[node] for name, node in names.items() if node in safe},
        )
    printer = Printer(dialect, loss, names)
    results = printer.print(roots)
    return printer.lines, results


def in_pieces(
    dialect: Dialect, loss: Loss, names: Sequence[str], whole: str = "", after: str = ""
) -> list[str]:
    """Lines by which `predict` calls itself on a few rows at a time. Its argument `whole` is not cut up."""
    if not loss.predicts_on_a_grid:
        return []
    step = f"max({ROWS_ON_A_GRID} // {names[0]}.shape[1], 1)" if loss.is_grouped else ROWS_ON_A_GRID
    cut = ", ".join(name if name == whole else f"{name}[_at : _at + {step}]" for name in names)
    return [
        f"if len({names[0]}) > {step}:  # Each row needs a table, so they go a few at a time.",
        f"    _starts = range(0, len({names[0]}), {step})",
        f"    _found = {dialect.module}.concatenate([predict({cut}) for _at in _starts])",
        f"    return _found{after}",
    ]


def reads(loss: Loss, roots: Sequence[Node]) -> list[str]:
    """The inputs behind some nodes, in the order of the arguments. The first output always comes."""
    used = {node.detail for node in ordered(roots) if node.op == "input" and node is not ROWS}
    return [name for name in arguments(loss) if name in used or name == loss.signature.first]


def arguments(loss: Loss) -> list[str]:
    """Outputs, then `y` and other data, then learned parameters. The mask is optional, so it is last."""
    return sorted([*loss.output_dims, *loss.data_dims, *loss.learned], key=lambda name: name == "mask")


def with_label_guard(loss: Loss) -> Loss:
    """A class out of range makes the loss infinite. It could otherwise cost nothing, and go unnoticed."""
    signature = loss.signature
    vectors = [(name, shape[0]) for name, shape in signature.free.items() if len(shape) == 1]
    if not loss.kind.many_classes or signature.data.get("y") != () or not vectors:
        return loss
    name, width = vectors[0]
    guard = f"where((y >= 0) & (y {'<' if width == signature.size else '<='} length({name})), loss(), inf)"
    return replace(loss, formula=inline(guard, {"loss": loss.formula}), outputs=loss.output_dims, label=())


def assemble(
    dialect: Dialect, loss: Loss, about: About, usage: str, blocks: Sequence[str], imports: Sequence[str] = ()
) -> str:
    code = "\n\n\n".join(block.strip("\n") for block in blocks if block)
    helpers: dict[str, str] = {}
    while missing := sorted(
        {*re.findall(r"(?<![\w.])_\w+", code + "".join(helpers.values()))}
        & dialect.helpers.keys() - helpers.keys()
    ):
        helpers |= {name: dialect.helpers[name] for name in missing}
    code = "\n\n\n".join(filter(None, [code, about.rule.strip("\n"), *helpers.values()]))
    notes = dict(about.tuning)
    constants = [
        (
            f"{wrapped(notes[name], '# ') + chr(10) if name in notes else ''}{constant_name(name)} = "
            f"{literal(value)}"
        )
        for name, value in loss.params.items()
    ]
    if dialect.name == "keras":
        constants.append("Tensor = Any  # Whatever the backend uses.")
    text = re.sub(r'(?s)""".*?"""', "", "\n".join([*constants, code]))
    needed = [
        line
        for line in dict.fromkeys([*dialect.imports, *imports, *["import numpy as np"] * bool(about.rule)])
        if re.search(rf"(?<![\w.]){line.split()[-1]}\b(?!\")", text)
    ]
    standard = [line for line in needed if line.split()[1] in ("math", "typing", "collections.abc")]
    others = sorted(
        (line for line in needed if line not in standard), key=lambda line: (line.startswith("from"), line)
    )
    paragraphs = [
        wrapped(
            f"{loss.name}, for {dialect.name if not imports else imports[0].split()[1]}. {about.problem}"
        ),
        wrapped(
            f"Generated by recipe from {about.source}. To change the loss, change that and export it again."
        ),
        f"Shapes, for N examples:\n{describe_inputs(loss)}",
        wrapped(f"{about.output} {about.decision}"),
        usage.strip("\n"),
    ]
    docstring = '"""' + "\n\n".join(filter(None, paragraphs)) + '\n"""'
    head = "\n\n".join(
        filter(None, [docstring, "\n".join(standard), "\n".join(others), "\n".join(constants)])
    )
    return f"{head}\n\n\n{code}\n"
