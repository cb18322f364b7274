"""Which files are specs: those named, those under a folder, and those that a commit touches."""

import os
import re
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from recipe.errors import InputError
from recipe.spec import reading
from recipe.spec.document import MAX_BYTES

Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
_USUAL = Path("specs")
_FIRST_INDENT = re.compile(r"^( *)(?!---)[^\s#%]", re.MULTILINE)
_IN_BRACES = re.compile(r"(?:[-\s]|[#%][^\n]*\n)*\{")
_FINGERPRINT = re.compile(r"^ +fingerprint: \S*([0-9a-f]{10}-){2}", re.MULTILINE)


def _listed(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))


def _is_yaml(path: Path) -> bool:
    return path.suffix.lower() in (".yaml", ".yml")


def _under(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """Links are followed, to each folder once. Hidden names are left out."""
    if (real := folder.resolve()) in seen:
        return
    seen.add(real)
    try:
        inside = sorted(each for each in folder.iterdir() if not each.name.startswith("."))
    except OSError as error:
        raise InputError(f"{folder}/ cannot be read: {error.strerror}.") from None
    yield from _among(inside, seen)


def _may_have_been_a_folder(path: Path) -> bool:
    """A link that leads nowhere, and is not named as a file is. It may have held specs, so it is reported."""
    return path.is_symlink() and not path.exists() and not path.suffix[1:2].isalpha()


def _among(paths: Iterable[Path], seen: set[Path]) -> Iterator[Path]:
    for path in paths:
        if path.is_dir():
            yield from _under(path, seen)
        elif _is_yaml(path) or _may_have_been_a_folder(path):
            yield path


def _each_once(paths: Iterable[Path]) -> list[Path]:
    first: dict[str, Path] = {}
    for path in paths:
        first.setdefault(os.path.realpath(path), path)
    return list(first.values())


def find_specs(paths: Paths) -> list[Path]:
    """Files as given, and the YAML files under any folder."""
    listed = _listed(paths)
    found: list[Path] = []
    for path in listed or [_USUAL]:
        if listed and not path.is_dir():
            found.append(path)
            continue
        inside = list(_under(path, set())) if path.is_dir() else []
        if not inside and len(listed) < 2:
            raise InputError(
                f"No specs were found in {path}/.",
                "Name a spec or a folder of them. `recipe new` writes one.",
            )
        found += inside or [path]
    return _each_once(found)


def _is_another_tools(path: Path) -> bool:
    """It has neither `answers` at its top level nor a design. It need not be YAML that recipe reads."""
    try:
        with path.open(encoding="utf-8-sig", errors="ignore") as file:
            text = file.read(MAX_BYTES).replace("\0", "")  # So that a spec in another encoding is seen.
    except OSError:
        return False  # Checking it says what is wrong.
    if _IN_BRACES.match(text):  # There the level of a key cannot be told from its line.
        return not all(re.search(rf"""\b{key}["']?\s*:""", text) for key in ("answers", "target"))
    indent = found[1] if (found := _FIRST_INDENT.search(text)) else ""
    answers = re.search(rf"""^{indent}["']?answers["']?\s*:""", text, re.MULTILINE)
    return not (answers or _FINGERPRINT.search(text))


def _in_the_repository() -> list[Path]:
    """The specs under every `specs` folder that git tracks, and under the usual one."""
    patterns = [":(top,glob,icase)**/specs/**", ":(top,glob,icase)**/specs"]
    try:
        listing = subprocess.run(["git", "ls-files", "-z", "--", *patterns], capture_output=True)
    except FileNotFoundError:
        raise InputError(
            "`--changed` needs git, which was not found.", "Run `recipe check` without it."
        ) from None
    tracked = [Path(os.fsdecode(name)) for name in listing.stdout.split(b"\0") if name]
    found = _each_once(_among([*tracked, _USUAL], set()))
    return [path for path in found if not _is_another_tools(path)]


def affected_by(changed: Paths) -> list[Path]:
    """The specs among these files, and those whose `implementation` they may have changed or removed."""
    listed = _listed(changed)
    still_there = filter(os.path.lexists, listed)
    found = [path for path in _among(still_there, set()) if not _is_another_tools(path)]
    # An implementation may import any module.
    has_code = any(path.suffix == ".py" for path in listed)
    for path in _in_the_repository():
        # Through a link, a change arrives under another name.
        if path.is_symlink() or any(folder.is_symlink() for folder in path.parents):
            found.append(path)
        with suppress(InputError):  # One that does not open was reported when it changed.
            own = reading.read(path).spec.implementation
            if own and (has_code or not (path.resolve().parent / own.function.rpartition(":")[0]).exists()):
                found.append(path)
    return _each_once(found)
