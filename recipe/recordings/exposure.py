"""Labels that are totals, built up over different amounts of time or size."""

from dataclasses import replace

from recipe.recordings.base import Answers, Recording, Trial
from recipe.targets.populations import Mix
from recipe.targets.rows import stacked
from recipe.targets.signature import Signature

_DRIFT = "where short rows run at another rate, its predictions do not add up to the total"


class Exposure(Recording):
    """The truth is what builds up in one unit of exposure."""

    name = "exposure"
    stage = 0

    @classmethod
    def is_stated(cls, answers: Answers) -> bool:
        return bool(answers.get(cls.name))

    def _exposed(self, trial: Trial, signature: Signature, exposures: tuple[float, ...]) -> Trial:
        parts = []
        for exposure in exposures:
            totals = replace(trial.truth, kinds=tuple(kind.over(exposure) for kind in trial.truth.kinds))
            parts.append(signature.target.rows(totals, signature).with_columns(exposure=exposure))
        shown = " or ".join(f"{exposure:g}" for exposure in exposures)
        return trial.recorded(stacked(parts), f"seen over exposures of {shown}")

    def _at_rate(self, trial: Trial, factor: float) -> Trial:
        return replace(
            trial, truth=replace(trial.truth, kinds=tuple(k.over(factor) for k in trial.truth.kinds))
        )

    def _drifting(self, trial: Trial, signature: Signature) -> Trial:
        short, full = (trial.truth.kinds[0].scaled(factor) for factor in (0.25 * 3, 1))
        parts = [
            signature.target.rows(Mix.of(totals), signature).with_columns(exposure=exposure)
            for totals, exposure in ((short, 0.25), (full, 1))
        ]
        overall = replace(full.scaled(1.75 / 1.25), scale=1)
        return Trial(
            Mix.of(overall), stacked(parts), ("where short rows run at three times the rate",), _DRIFT
        )

    def record(self, trial: Trial, signature: Signature) -> list[Trial]:
        found = [self._exposed(trial, signature, (0.25, 1, 12))]
        if not trial.rescaled:
            # A constant of the loss may be a floor under the exposure. A smaller one only guards a log.
            for short in {0.1, *(cut for cut in signature.cuts if 1e-5 <= cut <= 0.01)}:
                found.append(self._exposed(self._at_rate(trial, 1 / short), signature, (short / 10, short)))
            found.append(self._exposed(self._at_rate(trial, 0.01), signature, (100, 365)))
            if not trial.truth.kinds[0].assumed and not signature.target.whole:
                found.append(self._drifting(trial, signature))
        return found
