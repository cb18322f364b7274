"""Where the catalogue's files are."""

from pathlib import Path
from typing import Any

import yaml

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the catalogue inside the package; a checkout keeps it beside the package.
ROOT = _PACKAGE / "_catalogue" if (_PACKAGE / "_catalogue").is_dir() else _PACKAGE.parent / "catalogue"


def read(path: Path) -> Any:
    return yaml.load(path.read_bytes(), yaml.CSafeLoader)
