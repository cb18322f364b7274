"""Import FILE.py:NAME as pytest would."""

import ast
import copy
import importlib.util
import sys
from collections.abc import Mapping
from functools import reduce
from pathlib import Path
from typing import Any

from recipe.audit.harness import RaisedError
from recipe.errors import InputError, quote, suggest


def _import(path: Path) -> Any:
    """Under its package's name, if it is in one, so that relative imports work."""
    root, parts = path.parent, [path.stem] * (path.stem != "__init__")
    relative = max(
        (node.level for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.ImportFrom)),
        default=0,
    )
    while (root / "__init__.py").exists() or (len(parts) <= relative and root != root.parent):
        root, parts = root.parent, [root.name, *parts]
    sys.path[:0] = [str(root), str(Path.cwd())]
    if len(parts) > 1 or path.stem == "__init__":
        return importlib.import_module(".".join(parts))
    name = path.stem if path.stem not in sys.modules else f"audited_{path.stem}"
    found = importlib.util.spec_from_file_location(name, path)
    assert found is not None and found.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(found)
    found.loader.exec_module(module)
    return module


def literal(value: Any) -> Any:
    """Text as the Python value that it spells, if it spells one."""
    if isinstance(value, list):
        return list(map(literal, value))
    try:
        return (
            {"true": True, "false": False, "null": None}[value]
            if value in ("true", "false", "null")
            else ast.literal_eval(value)
        )
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return value


def load(path: Path, name: str) -> Any:
    try:
        module = _import(path.resolve())
    except ModuleNotFoundError as error:
        raise InputError(
            f"{path} needs `{error.name}`, which is not installed.",
            "Install it beside recipe, in the same environment.",
        ) from None
    except (Exception, SystemExit) as error:
        raise RaisedError(error) from error
    try:
        thing = reduce(getattr, name.split("."), module)
    except AttributeError:
        names = [key for key, value in vars(module).items() if callable(value) and not key.startswith("_")]
        raise InputError(f"{path} defines no {quote(name)}.", suggest(name, names)) from None
    if not callable(thing):
        raise InputError(f"{quote(name)} is not a function or a class.")
    return thing


def constructed(thing: Any, init: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
    """A class is built from `init`. A function is given it as keywords."""
    values = {key: literal(value) for key, value in init.items()}
    if any(kind.__module__.startswith("torch.nn") for kind in getattr(thing, "__mro__", ())) and not any(
        kind.__module__.startswith("keras") for kind in thing.__mro__
    ):
        values = {
            key: sys.modules["torch"].tensor(value, dtype=float) if isinstance(value, list) else value
            for key, value in values.items()
        }
    if not isinstance(thing, type):
        return copy.deepcopy(thing) if hasattr(thing, "_buffers") else thing, values
    try:
        return thing(**values), {}
    except TypeError as error:
        raise InputError(
            f"`{thing.__name__}` cannot be built: {error}.", "Give its arguments with --init KEY=VALUE."
        ) from None
    except (Exception, SystemExit) as error:
        raise RaisedError(error) from error
