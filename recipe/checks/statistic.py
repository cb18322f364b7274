"""Step 7: discover what a loss recovers, by minimizing it on known distributions."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from recipe.checks.expectations import Expectations
from recipe.checks.findings import figure, figures
from recipe.checks.profile import optima
from recipe.checks.scenarios import classes, numbers, rankings
from recipe.checks.search import FAR
from recipe.checks.subject import Subject
from recipe.checks.trials import Trial, complaints, out_of_range, train
from recipe.formula.kernels import Array, sigmoid, softmax, softplus
from recipe.targets import populations
from recipe.targets.populations import Population
from recipe.targets.samples import complete

# From each link to the formula and the function that undo it.
LINKS: dict[str, tuple[str, Callable[[Array], Array]]] = {
    "identity": ("z", np.positive),
    "log": ("exp(z)", np.exp),
    "logit": ("sigmoid(z)", sigmoid),
    "log1p": ("expm1(z)", np.expm1),
    "softplus": ("softplus(z)", softplus),
    "log10": ("10**(z)", lambda z: 10.0**z),
    "probit": ("ndtr(z)", np.vectorize(lambda z: math.erfc(-z / math.sqrt(2)) / 2)),
    "softmax": ("softmax(z)", softmax),
}


@dataclass(frozen=True)
class Minimizer:
    statistic: str
    link: str | None = None
    level: float | None = None
    threshold: float | None = None
    evidence: str = ""

    @property
    def words(self) -> str:
        special = {
            "none": "nothing, since it falls without end",
            "other": "no statistic that recipe knows",
            "decision": "only a decision",
            "distorted_probability": "a distorted probability",
            "order": "the order by expected gain",
        }
        level = f"{self.level:.4g} " if self.level else ""
        return special.get(self.statistic, f"the {level}{self.statistic.replace('_', ' ')}")


_NONE = Minimizer("none", evidence="Its expected value keeps falling as the output grows.")


def _link(outputs: Array, true: Array) -> str:
    with np.errstate(all="ignore"):
        names = [name for name in LINKS if name != "softmax" or outputs.ndim > 1]
        return next(
            (
                n
                for n in names
                if np.allclose(LINKS[n][1](outputs), true, rtol=5e-4, atol=1e-5 * (outputs.ndim > 1))
            ),
            "other",
        )


def _unbounded(subject: Subject, trials: list[Trial]) -> bool:
    for trial, fit in zip(trials, train(subject, trials), strict=True):
        if np.abs(fit.table).max() >= (FAR / 2 if subject.signature.one_number else 1e7):
            nearer = fit.batch | {name: fit.batch[name] / 1e3 for name in subject.signature.free}
            weights = trial.weights[trial.weights > 0]
            if (
                not subject.has_value
                or len(weights) != len(subject.value(nearer))
                or weights @ subject.value(fit.batch) < weights @ subject.value(nearer) - 1
            ):
                return True
    return False


def _level(subject: Subject, low: float, high: float, middle: float) -> float:
    """From how hard two labels pull on a prediction halfway between them."""
    signature = subject.signature
    batch = complete(signature, 2, {"y": np.array([low, high]), signature.first: np.array(middle)})
    down, up = subject.value_and_gradient(batch)[1][signature.first]
    with np.errstate(all="ignore"):
        return float(np.round(up / (up - down), 6))


def _statistics(level: float, positive: bool) -> dict[str, Callable[[Population], tuple[float, float]]]:
    """Each gives the lowest and highest value that counts."""

    def exactly(value: Callable[[Population], float]) -> Callable[[Population], tuple[float, float]]:
        return lambda p: (value(p), value(p))

    known = {"mean": exactly(lambda p: p.mean), "median": lambda p: p.quantile(0.5)}
    if positive:
        known["geometric_mean"] = exactly(lambda p: np.exp(p.weights @ np.log(p.atoms)))
        known["harmonic_mean"] = exactly(lambda p: 1 / float(p.weights @ (1 / p.atoms)))
    if 0 < level < 1:
        known["quantile"] = lambda p: p.quantile(level, 1e-6)
        known["expectile"] = exactly(lambda p: p.expectile(level))
    return known | {"mode": exactly(lambda p: p.atoms[p.weights.argmax()])}


def _of_a_number(subject: Subject) -> Minimizer:
    signature, z = subject.signature, subject.signature.first
    bases = list(populations.skewed(signature.target))
    tried = [(base.scaled(scale), scale != 1) for scale in numbers.scales(signature) for base in bases]
    labels = np.array([0.2, 0.4, 0.6, 0.9]) if signature.target == "fraction" else np.array([1.0, 2, 3, 7])
    alone = optima(subject, labels)
    link = _link(alone, labels)
    level = _level(subject, labels[0], labels[2], alone[1]) if signature.one_number else 0.5
    for sharp in {0.5, level} if signature.one_number and 0 < level < 1 else ():
        tried += [(each, True) for each in populations.knife_edges((sharp,), signature.target)]
    trials = [Trial("", {"y": each.atoms}, each.weights) for each, _ in tried]
    # A learned spread can always collapse onto an atom, which `perfect` reports.
    if len(signature.free) == 1 and _unbounded(subject, trials[: len(bases)]):
        return _NONE
    fits = train(subject, trials)
    kept = [
        (p, fit)
        for (p, rescaled), fit in zip(tried, fits, strict=True)
        if not (rescaled and out_of_range(fit))
    ]
    found = np.array([fit.batch[z][0].mean() for _, fit in kept])
    first = kept[0][0]
    shown = LINKS[link][1](found[0]) if link != "other" else found[0]
    evidence = (
        f"On {first.name.rstrip(',')} (mean {figure(first.mean)}, median "
        f"{figure(first.quantile(0.5)[0])}) it lands on {figure(float(shown))}."
    )
    for name, statistic in _statistics(level, signature.structure.open_below).items():
        low, high = np.array([statistic(p) for p, _ in kept]).T
        room = 1e-3 * np.array([p.spread for p, _ in kept])
        if link == "other":
            # The statistic may still be right, behind a link that has no name.
            if (
                signature.one_number
                and np.ptp(alone) > 0
                and np.allclose(optima(subject, low[: len(bases)]), found[: len(bases)], 1e-4)
            ):
                words = Minimizer(name, level=level if name in ("quantile", "expectile") else None).words
                return Minimizer(
                    "other",
                    "other",
                    evidence=(
                        f"It follows {words}, but through a link of its own: labels {figures(labels)} "
                        f"give outputs {figures(alone)}."
                    ),
                )
            continue
        with np.errstate(all="ignore"):
            guesses = LINKS[link][1](found)
        if ((low - room <= guesses) & (guesses <= high + room)).all():
            return Minimizer(
                name, link, level if name in ("quantile", "expectile") else None, evidence=evidence
            )
    return Minimizer("other", link, evidence=evidence)


def _binary_outputs(subject: Subject, chances: Array) -> Array:
    trials = [Trial("", {"y": np.arange(2)}, np.array([1 - p, p])) for p in chances]
    return np.array([fit.batch[subject.signature.first][0].mean() for fit in train(subject, trials)])


def _flip(subject: Subject, middle: float, rising: bool) -> float:
    low, high = 1e-6, 1 - 1e-6
    for _ in range(5):
        chances = np.linspace(low, high, 18)
        above = np.r_[(_binary_outputs(subject, chances[1:-1]) > middle + 1e-9) == rising, True]
        low, high = chances[above.argmax()], chances[above.argmax() + 1]
    return float(np.round((low + high) / 2, 6))


def _of_yes_or_no(subject: Subject) -> Minimizer:
    chances = np.array([0.001, 0.02, 0.05, 0.2, 0.4, 0.6, 0.8, 0.95, 0.999])
    if _unbounded(subject, [Trial("", {"y": np.arange(2)}, np.array([1 - p, p])) for p in (0.2, 0.8)]):
        return _NONE
    found = _binary_outputs(subject, chances)
    link = _link(found, chances)
    if link != "other":
        return Minimizer(
            "probability", link, threshold=0.5, evidence="It is proper on probabilities from 0.001 to 0.999."
        )
    ends = _binary_outputs(subject, np.array([1e-5, 1 - 1e-5]))
    steps = np.diff(np.clip(found if np.ptp(found) > 1e-6 else ends, -25, 25))
    moves = np.abs(steps) > 1e-6
    if not moves.any() or np.ptp(np.sign(steps[moves])):
        return Minimizer(
            "other",
            "other",
            evidence=f"True probabilities {figures(chances[1:7])} give outputs {figures(found[1:7])}.",
        )
    as_share = ends.min() >= -1e-9 and ends.max() <= 1 + 1e-9
    threshold = _flip(subject, 0.5 * as_share, bool(steps[moves][0] > 0))
    if moves.sum() <= 2 or not subject.has_gradient:
        return Minimizer(
            "decision",
            threshold=threshold,
            evidence=f"Its best output only says whether the probability is above {threshold:.4g}.",
        )
    read = found if as_share else sigmoid(found)
    evidence = (
        f"It is not proper: read as {'z' if as_share else 'sigmoid(z)'}, true probabilities "
        f"{figures(chances[[1, 2, 4, 6]])} come out as {figures(read[[1, 2, 4, 6]])}."
    )
    return Minimizer("distorted_probability", "other", threshold=threshold, evidence=evidence)


def _of_classes(subject: Subject) -> Minimizer:
    signature = subject.signature
    if signature.family == "flags":
        true = np.resize([0.9, 0.7, 0.2, 0.05], signature.size)[None]
        trials = classes.flag_trials(signature, Expectations())
    else:
        true = np.array(classes.distributions(signature.size))
        trials = [classes.trial_on(p, signature, Expectations()) for p in true]
    if _unbounded(subject, trials):
        return _NONE
    fits = train(subject, trials)
    found = np.array([fit.batch[signature.first][0] for fit in fits])
    if found.shape != true.shape:
        predicted = np.array([fit.prediction for fit in fits])
        if predicted.shape == true.shape and np.allclose(predicted, true, atol=1e-3):
            return Minimizer(
                "probability", "other", evidence="Its own prediction gives each class's true probability."
            )
        grades = np.arange(signature.size)
        for name, value in (("mean", true @ grades), ("median", (true.cumsum(axis=1) < 0.5).sum(axis=1))):
            if found.ndim == 1 and np.allclose(found, value, atol=1e-3):
                return Minimizer(name, "identity", evidence="It treats the class numbers as amounts.")
        return Minimizer("other", "other")
    link = _link(found, true)
    if link != "other":
        return Minimizer(
            "probability",
            link,
            evidence=f"It is proper on {len(true)} distributions over {signature.size} classes.",
        )
    flags = signature.family == "flags"
    read = sigmoid(found) if flags else softmax(found)
    wrong = (
        ((read > 0.5) != (true > 0.5)).any(axis=1)
        if flags
        else (true * (read > read.max(axis=1, keepdims=True) - 1e-4)).min(
            axis=1, where=read > read.max(axis=1, keepdims=True) - 1e-4, initial=1
        )
        < true.max(axis=1)
    )
    worst = int(wrong.argmax())
    evidence = (
        f"It is not proper: {figures(true[worst])} comes out as {figures(read[worst])}. Its top answer "
        f"was {'not always' if wrong.any() else 'always'} the likeliest one."
    )
    graded = np.ptp(found[0]) < 20 and len(np.unique(found[0].round(2))) >= len(np.unique(true[0].round(3)))
    return Minimizer("distorted_probability" if graded else "decision", "other", evidence=evidence)


def _of_a_ranking(subject: Subject) -> Minimizer:
    wrong = complaints(subject, rankings.trials(Expectations("top")))
    if wrong:
        return Minimizer(
            "other", evidence=f"Its best scores do not always follow expected gain. {wrong[0][1]}"
        )
    return Minimizer("order", evidence="Its best scores followed expected gain on every list tried.")


def discover(subject: Subject) -> Minimizer:
    signature = subject.signature
    if signature.coupled:
        return Minimizer(
            "other", evidence="Its rows see each other, so no one example has a minimizer of its own."
        )
    if signature.target == "angle":
        wrong = complaints(subject, numbers.trials(signature, Expectations("mean")))
        return Minimizer("other", evidence=wrong[0][1]) if wrong else Minimizer("mean_direction", "identity")
    if signature.family == "number" and not signature.data.get("y"):
        return _of_a_number(subject)
    if signature.family == "binary" and signature.one_number:
        return _of_yes_or_no(subject)
    if signature.family in ("binary", "classes", "flags"):
        return _of_classes(subject)
    if signature.family == "ranking":
        return _of_a_ranking(subject)
    return Minimizer(
        "other",
        evidence=f"The target `{signature.target}` has no statistic to name. A spec with a goal tests it.",
    )
