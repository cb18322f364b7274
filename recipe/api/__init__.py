"""Everything that the command line does, as functions. Each is imported when it is first used."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from recipe.api.analyzing import analyze as analyze
    from recipe.api.auditing import assert_loss as assert_loss
    from recipe.api.auditing import audit as audit
    from recipe.api.browsing import catalogue as catalogue
    from recipe.api.browsing import show as show
    from recipe.api.checking import check as check
    from recipe.api.checking import run as run
    from recipe.api.designing import new as new
    from recipe.api.exporting import export as export
    from recipe.api.reporting import report as report
    from recipe.api.resolving import evaluator as evaluator
    from recipe.api.validating import suggest_answers as suggest_answers
    from recipe.api.validating import validate as validate

_MODULES = {
    "analyze": "analyzing",
    "assert_loss": "auditing",
    "audit": "auditing",
    "catalogue": "browsing",
    "check": "checking",
    "evaluator": "resolving",
    "export": "exporting",
    "new": "designing",
    "report": "reporting",
    "run": "checking",
    "show": "browsing",
    "suggest_answers": "validating",
    "validate": "validating",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'recipe.api' has no attribute {name!r}")
    return getattr(import_module(f"recipe.api.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted(_MODULES)
