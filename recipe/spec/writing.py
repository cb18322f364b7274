"""Write a spec, or any other file, without ever leaving half of one."""

import os
import shutil
from pathlib import Path

from recipe.errors import InputError


def write_atomically(path: Path, text: str) -> None:
    """A link is followed, and an existing file keeps its permissions."""
    real = path.resolve()
    draft = real.with_name(f".{real.name}.{os.getpid()}.tmp")
    try:
        real.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(text.encode())
            if real.exists():
                shutil.copymode(real, draft)
            draft.replace(real)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror}.") from None


def write_generated(path: Path, text: str, mark: str, overwrite: bool) -> None:
    """Unless told to, it replaces only a file that carries recipe's own mark."""
    if path.is_file() and not overwrite and mark.encode() not in path.read_bytes():
        raise InputError(
            f"{path} exists, and recipe did not write it.", "Choose another name, or pass --force."
        )
    write_atomically(path, text)
