"""The wizard from its first question to the saved file."""

import re
import shlex
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from recipe.catalogue.questions import implied_by, questions
from recipe.cli.output import say
from recipe.cli.wizard import prompts
from recipe.cli.wizard.asking import Interview, put
from recipe.design.answers import resolve, spelled
from recipe.errors import ChangedError, InputError, NothingFitsError

if TYPE_CHECKING:
    from recipe.api.checking import SpecResult
    from recipe.api.designing import Draft
    from recipe.spec.reading import SpecFile


class Session:
    def __init__(
        self, interview: Interview, path: Path | None, description: str = "", base: "SpecFile | None" = None
    ) -> None:
        self.interview, self.path, self.description, self.base = interview, path, description, base
        self.insisted: dict[str, Any] | None = (
            None  # Empty asks for the recommended loss; None, for no change.
        )
        self.may_overwrite = False
        self.starts_with_a_change = False

    def loss_with(self, insisted: dict[str, Any] | None) -> dict[str, Any] | None:
        """The `loss` section, with whatever of the spec's own still applies."""
        if self.base is None or insisted == {}:
            return insisted or None
        from recipe.design.carrying import switched
        from recipe.spec.rendering import as_written

        spec = self.base.spec
        winner = spec.design.name if spec.design else ""
        return switched(as_written(spec.loss), insisted or {}, self.interview.given["target"], winner) or None

    @property
    def loss(self) -> dict[str, Any] | None:
        return self.loss_with(self.insisted)

    def _changes(self) -> dict[str, Any]:
        before = self.base.problem.given if self.base else {}
        return {key: value for key, value in self.interview.given.items() if before.get(key) != value}

    def resume_command(self) -> str:
        words = ["recipe", "edit", str(self.base.path)] if self.base else ["recipe", "new"]
        words += ["-o", str(self.path)] if self.path and not self.base else []
        words += ["--problem", self.description] if self.description else []
        for key, value in self._changes().items():
            words += ["--answer", f"{key}={spelled(value)}"]
        for key, value in (self.insisted or {}).items():
            words += [f"--{key}", value]
        if self.base and self.insisted == {}:
            words.append("--recommended")
        return shlex.join(words)

    def _catch_up(self) -> None:
        """Someone has changed the spec. The changes made here now apply to what it holds."""
        from recipe.api.resolving import opened
        from recipe.spec.rendering import as_written
        from recipe.spec.splicing import dump

        assert self.base is not None
        before, changes = self.base.problem.given, self._changes()
        was, self.base = self.base.spec.loss, opened(self.base.path)
        theirs = self.base.problem.given
        self.interview.given = dict(theirs)
        for key, value in changes.items():
            self.interview.answer(key, value)
        say((f"\n{self.base.path} changed while it was open. Look again before you save.", "bold yellow"))
        if self.insisted is not None and (now := self.base.spec.loss) and now != was:
            say(f"Its `loss` changed too, and yours would turn this into a comment:\n{dump(as_written(now))}")
        self.interview.next_open()
        for key, value in changes.items():
            if key not in self.interview.given:
                say(f"Your {key}: {spelled(value)} does not go with its answers now, and is dropped.")
            elif theirs.get(key) not in (None, before.get(key), value):
                say(f"It now has {key}: {spelled(theirs[key])}, which your {spelled(value)} would replace.")

    def change_an_answer(self) -> None:
        given, answers = self.interview.given, resolve(self.interview.given).answers
        options: list[prompts.Option] = [
            (key, f"{key}: {spelled(given.get(key, answers.get(key, 'not given')))}", question.ask_as)
            for key, question in questions().items()
            if key != "current"
            and (key not in implied_by(answers) or question.instead)
            and (key != "judged_by" or key in given)
            and question.applies.holds(answers)
            and (not question.choices or len(question.open_choices(answers)) > 1)
        ]
        key = prompts.select("Which answer?", options)
        before = {
            name: answers[name]
            for name in list(questions())[: list(questions()).index(key)]
            if name in answers
        }
        if questions()[key].instead:
            before.pop("judged_by", None)
        self.interview.answer(*put(questions()[key], before, given.get(key, answers.get(key))))
        self.interview.step = 0

    def _design(self, loss: dict[str, Any] | None, **more: str) -> "Draft":
        from recipe.api.designing import new

        return new(self.interview.given | more, loss, self.description, self.base)

    def _own_formula(self) -> None:
        hint = "(y is the truth and z the raw output, as in abs(y - z)**1.5)"
        typed = prompts.text(
            "Your formula?",
            hint,
            (self.loss or {}).get("formula", ""),
            lambda typed: self._design(self.loss_with({"formula": typed})),
        )
        self.insisted = {"formula": typed}

    def _current(self) -> None:
        question = questions()["current"]
        typed = prompts.text(
            question.ask_as,
            f"(such as {question.example}, or abs(y - z)**1.5; Shift-Tab goes back)",
            check=lambda typed: self._design(self.loss, current=typed),
        )
        self.interview.given["current"] = typed

    def _prior(self) -> None:
        if question := self.interview.offered_at_review():
            self.interview.answer(*put(question, resolve(self.interview.given).answers))
            self.interview.unasked.discard("prior_scale")

    def _alternative(self, draft: "Draft") -> None:
        fitting = [other for other in draft.outcome.others if other.fits]
        self.insisted = {
            "use": prompts.select(
                "Which one?", [(o.name, o.name, o.candidate.form.minimizer) for o in fitting]
            )
        }

    def _where(self) -> Path:
        if not self.base and not self.description:
            self.description = prompts.text("Describe the problem in a line.", "(optional)")
        path = self.path
        own = self.base and self.base.path  # Saving over it checks for changes, and needs no leave.
        if own and path == own and not own.exists():
            say((f"{own} was moved or deleted while it was open.", "bold yellow"))
            path = None
        while path is None or (path.exists() and not (self.may_overwrite or path == own)):
            if (
                path
                and path.is_file()
                and prompts.select(
                    f"{path} already exists.",
                    [(False, "Choose another name", ""), (True, "Overwrite it", "")],
                )
            ):
                break
            name = (
                "_".join(re.findall(r"\w+", self.description.lower())[:4]) or self.interview.given["target"]
            )
            typed = prompts.text("Save as", default=str(own or f"specs/{name}.yaml"))
            path = Path(
                typed if typed.lower().endswith((".yaml", ".yml")) else f"{typed or name}.yaml"
            ).expanduser()
        return path

    def _save(self) -> "SpecResult":
        path = self._where()
        return self._design(self.loss).save(path, overwrite=path.exists())

    def _menu(self, draft: "Draft | None") -> str:
        options: list[prompts.Option] = []
        if draft:
            options.append(("save", f"Save {draft.outcome.design.name}", ""))
            if any(other.fits for other in draft.outcome.others):
                options.append(("alternative", "Pick an alternative", "each one passes the checks"))
        options.append(("change", "Change an answer", ""))
        if self.loss:
            options.append(("recommended", "Use the recommended loss", ""))
        options.append(("formula", "I have my own formula", "it is measured against your answers"))
        if draft:
            options.append(
                ("details", "See the checklist and the details", "what was measured, and what breaks it")
            )
            if self.interview.offered_at_review():
                options.append(
                    ("prior", "Add a belief about the weights", "that they are small, or mostly zero")
                )
            options.append(("current", "Test what I use now", "see in numbers what it gets wrong"))
        return str(prompts.select("What next?", [*options, ("quit", "Quit without saving", "")]))

    def run(self) -> "SpecResult | None":
        """None if the user leaves without saving."""
        if self.starts_with_a_change:
            with suppress(prompts.BackError):
                self.change_an_answer()
        while True:
            self.interview.finish()
            from recipe.cli.wizard.presenting import details, present, review

            draft = None
            try:
                draft = self._design(self.loss)
                present(draft.outcome, ["Save it. Then `recipe export SPEC --to torch` writes the code."])
                review(draft.outcome, resolve(self.interview.given))
            except (NothingFitsError, InputError) as error:
                say((f"\n{error}", "yellow"))
            self.interview.step = 0
            while True:
                try:
                    choice = self._menu(draft)
                except prompts.BackError:
                    self.interview.back()
                    break
                try:
                    if choice == "quit":
                        return None
                    if choice == "save":
                        try:
                            return self._save()
                        except ChangedError:
                            self._catch_up()
                            break
                    if choice == "details" and draft:
                        details(draft.outcome)
                        continue
                    self._act(choice, draft)
                    break
                except prompts.BackError:
                    continue
                except InputError as error:
                    say((str(error), "red"))
                    self.path, self.may_overwrite = None, False

    def _act(self, choice: str, draft: "Draft | None") -> None:
        actions: dict[str, Callable[[], None]] = {
            "change": self.change_an_answer,
            "formula": self._own_formula,
            "current": self._current,
            "prior": self._prior,
        }
        if choice in actions:
            actions[choice]()
        elif choice == "alternative" and draft:
            self._alternative(draft)
        else:
            self.insisted = {}
