"""`run` and `check`."""

import signal
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from recipe.checks.findings import Finding, all_hold
from recipe.checks.names import EXPECTS
from recipe.checks.suite import with_waivers
from recipe.design.answers import with_percent
from recipe.design.expecting import expectations
from recipe.design.measuring import measure
from recipe.errors import ChangedError, InputError, NothingFitsError, command
from recipe.spec import reading
from recipe.spec.discovery import Paths, affected_by, find_specs
from recipe.spec.reading import SpecFile, located
from recipe.spec.writing import write_over

_WORTH_A_POOL = 24
_BLAMED = {"outlier": "extremes", "label_noise": "labels", "confidently_wrong": "extremes", "prior": "prior"}
_REMEDIED = ("minimizer", "prior")  # Only their advice depends on the catalogue.


@dataclass(frozen=True)
class SpecResult:
    path: str
    status: Literal["pass", "fail", "stale", "invalid"]
    findings: list[Finding]
    loss: str | None = None
    modifiers: list[str] = field(default_factory=list)
    params: dict[str, Any] = field(default_factory=dict)
    origin: str | None = None
    written: bool = False


@dataclass(frozen=True)
class Results:
    ok: bool
    specs: list[SpecResult]

    @property
    def exit_code(self) -> int:
        return 2 if any(spec.status == "invalid" for spec in self.specs) else int(not self.ok)


def _design_findings(file: SpecFile, measured: list[Finding] | None) -> list[Finding]:
    spec, design, problem = file.spec, file.spec.design, file.problem
    assert design is not None
    measured = measured or measure(
        design.as_loss(problem.answers["target"]), expectations(problem), design.terms
    )
    findings = with_waivers(measured, spec.waive)
    for place, found in enumerate(findings):
        if found.status == "fail" and found.check in _REMEDIED:
            findings[place] = replace(found, advice=file.chooser.remedy(design.name, found) or found.advice)

    if _is_outdated(file, findings):
        anew = f"`{command('run', file.path)}` designs it anew."
        findings = [replace(each, advice=anew) if each.status == "fail" else each for each in findings]

    def line(found: Finding) -> int:
        key = ("answers", _BLAMED.get(found.check, "goal"))
        if found.check == "minimizer" or (found.check in _BLAMED and key in file.document.lines):
            return file.document.line_of(key)
        return file.document.line_of(("loss",) if spec.loss else ("design", "formula"))

    return [replace(found, line=line(found)) for found in findings]


def examine(file: SpecFile, audit: bool = True, just_built: list[Finding] | None = None) -> SpecResult:
    """Measure a spec's stored design, unless it was `just_built` with these findings.

    With `audit`, import and test its implementation too.
    """
    design, path = file.spec.design, str(file.path)
    about: dict[str, Any] = {"written": just_built is not None}
    if design:
        about |= {
            "loss": design.loss,
            "modifiers": design.modifiers,
            "params": design.params,
            "origin": design.origin,
        }
    if why := file.staleness:
        advice = f"Run `{command('run', path)}`, and commit the result."
        told = Finding(
            "design", "fail", why, advice=advice, code="stale", line=file.document.line_of(("design",))
        )
        return SpecResult(path, "stale", [told], **about)
    with located(file.document):
        findings = _design_findings(file, just_built)
        if audit and file.spec.implementation:
            from recipe.api.auditing import audit_implementation

            line = file.document.line_of(("implementation", "function"))
            findings += [replace(found, line=line) for found in audit_implementation(file)]
    return SpecResult(path, "pass" if all_hold(findings) else "fail", findings, **about)


def _redesign(file: SpecFile) -> SpecResult:
    from recipe.design.building import build
    from recipe.spec.rendering import with_design

    with located(file.document):
        if with_percent(file.spec.answers) != file.spec.answers and "errors" not in file.spec.answers:
            raise InputError(
                "The `tolerance` is in percent.", "Add `errors: percent`.", key=("answers", "tolerance")
            )
        outcome = build(file.problem, file.spec.loss)
        text = with_design(file.text, file.problem, file.spec.loss, outcome.design, file)
        fresh = reading.from_text(file.path, text)
        write_over(file.path, fresh.text, file.text)
    return examine(fresh, just_built=outcome.chosen.findings)


def _is_outdated(file: SpecFile, findings: list[Finding]) -> bool:
    """Its design fails, and the same spec would get another today."""
    design = file.spec.design
    if design is None or all_hold(found for found in findings if found.check in EXPECTS):
        return False
    try:
        today = file.chooser.choose(file.spec.loss).candidate.loss
    except (InputError, NothingFitsError):
        return False
    stored = design.as_loss(today.target)
    parts = ((each.formula, each.predict, each.penalty, each.params) for each in (today, stored))
    return next(parts) != next(parts)


def _one(path: Path, may_write: bool) -> SpecResult:
    try:
        file = reading.read(path)
        if not file.staleness:
            result = examine(file)
            if not (may_write and _is_outdated(file, result.findings)):
                return result
        try:
            if may_write:
                return _redesign(file)
            if file.spec.loss:  # A mistake in it is the first thing to fix, and `run` would only stop on it.
                with located(file.document):
                    file.chooser.choose(file.spec.loss)
        except NothingFitsError as error:
            return SpecResult(
                str(path),
                "fail",
                [
                    Finding(
                        "design",
                        "fail",
                        str(error),
                        code="nothing_fits",
                        line=file.document.line_of(("answers",)),
                    )
                ],
            )
        return examine(file)
    except ChangedError:  # It was saved meanwhile, and that is the text to work from.
        return _one(path, may_write)
    except InputError as error:
        return SpecResult(
            str(path),
            "invalid",
            [Finding("spec", "fail", error.message, advice=error.hint, code="invalid", line=error.line or 1)],
        )


def _all(found: list[Path], may_write: bool, workers: int = 1) -> Results:
    one = partial(_one, may_write=may_write)
    if workers > 1 and len(found) >= _WORTH_A_POOL:
        from multiprocessing import Pool

        with Pool(workers, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
            results = pool.map(one, found, chunksize=4)
    else:
        results = list(map(one, found))
    return Results(all(result.status == "pass" for result in results), results)


def check(paths: Paths = (), workers: int = 1, changed: bool = False) -> Results:
    """Measure each spec's design against its answers. Nothing is written. The default is `specs/`.

    With `changed`, the paths are the files of a commit, and the specs are those that they affect.
    """
    return _all(affected_by(paths) if changed else find_specs(paths), may_write=False, workers=workers)


def run(paths: Paths) -> Results:
    """Write each spec's design where it is missing or stale, then check it."""
    return _all(find_specs(paths), may_write=True)
