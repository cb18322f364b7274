"""Write a file whole or not at all, and never over something that its writer has not seen."""

import hashlib
import os
import re
import shutil
import time
from collections.abc import Callable
from pathlib import Path
from typing import BinaryIO

from recipe.errors import ChangedError, InputError

_LOCK_WAIT = 3  # Seconds. Another recipe holds the lock only while it writes.
_SEAL = "recipe checksum: "
_SEALED = re.compile(rf"(.*\n)(?:#|<!--) {_SEAL}([0-9a-f]+)(?: -->)?\n*", re.DOTALL)
# It is given the file's bytes, or None if there is no file, and raises if they must stay.
Guard = Callable[[bytes | None], None]


def _locked(draft: Path) -> BinaryIO:
    """Only one process can create the draft, so it is also the lock."""
    deadline = time.monotonic() + _LOCK_WAIT
    while True:
        try:
            return draft.open("xb")
        except FileExistsError:
            if time.monotonic() > deadline:
                raise InputError(
                    f"{draft} is in the way.", "If no other recipe is running, delete it and try again."
                ) from None
            time.sleep(0.02)


def write_atomically(path: Path, text: str, guard: Guard | None = None) -> None:
    """A link is followed, and an existing file keeps its permissions."""
    try:
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise InputError(
                f"{path} cannot be written: it is {'read-only' if path.is_file() else 'not a file'}."
            )
        real = Path(os.path.realpath(path))
        if real.is_symlink():
            raise InputError(f"{path} cannot be written: it is a link that leads back to itself.")
        real.parent.mkdir(parents=True, exist_ok=True)
        draft = real.with_name(f".{real.name}.lock")
        file = _locked(draft)
        try:
            with file:
                file.write(text.encode())
            if real.exists():
                shutil.copymode(real, draft)
            if guard:
                guard(real.read_bytes() if real.exists() else None)
            draft.replace(real)
        except BaseException:
            draft.unlink(missing_ok=True)
            raise
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


def write_new(path: Path, text: str) -> None:
    def guard(found: bytes | None) -> None:
        if found is not None:
            raise InputError(
                f"{path} already exists.",
                "Choose another name, change it with `recipe edit`, or pass --force.",
            )

    write_atomically(path, text, guard)


def write_over(path: Path, text: str, read: str) -> None:
    """Only if the file still holds what was `read` from it."""

    def guard(found: bytes | None) -> None:
        if found != read.encode():
            raise ChangedError(f"{path} has changed since it was read, so it was left as it is.")

    write_atomically(path, text, guard)


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def sealed(text: str, comment: str) -> str:
    """With a last line from which any later change shows. `comment` has `{}` where its words go."""
    return f"{text}{comment.format(_SEAL + _checksum(text))}\n"


def write_generated(path: Path, text: str, overwrite: bool) -> None:
    """Unless told to, it replaces only a sealed file that nobody has changed."""

    def guard(found: bytes | None) -> None:
        # Git may have changed its line endings. An empty file holds nothing to lose.
        old = (found or b"").decode(errors="replace").replace("\r\n", "\n")
        seal = _SEALED.fullmatch(old)
        if old and not (seal and seal[2] == _checksum(seal[1])):
            why = (
                "was changed after recipe wrote it" if _SEAL in old else "exists, and may hold your own work"
            )
            raise InputError(f"{path} {why}.", "Choose another name, or pass --force.")

    write_atomically(path, text, None if overwrite else guard)
