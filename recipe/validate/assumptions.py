"""Test a design's assumptions on the data, given the features.

A departure is reported only if it is both unlikely by chance, at 1%, and large enough to matter.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from recipe.catalogue import library
from recipe.catalogue.forms import loss_named
from recipe.checks.expectations import Expectations
from recipe.checks.findings import Finding
from recipe.figures import figure
from recipe.formula import queries
from recipe.formula.kernels import Array
from recipe.goals.calls import Balanced, Label
from recipe.loss.definition import Loss
from recipe.loss.evaluator import Evaluator
from recipe.recordings.noisy import Mistakes
from recipe.recordings.sampled import Downsampled
from recipe.training.subject import flatten
from recipe.validate.dataset import Dataset
from recipe.validate.fitting import Model, fit
from recipe.validate.scoring import observed_rates

LEVEL = 0.01
_Z = 2.326  # One-sided, at LEVEL.


@dataclass(frozen=True)
class Tested:
    fires: bool
    evidence: str


def _fit(name: str, target: str, dataset: Dataset) -> Model:
    return fit(Evaluator(loss_named(name, target)), dataset)


def _design(model: Model, dataset: Dataset) -> Array:
    return model.scaling.design(dataset.x)[:, np.r_[True, model.free[1:, 0]]]


def varying_spread(residuals: Array, design: Array) -> Tested:
    """Koenker's form of the Breusch-Pagan test, on the ranks of the misses so that no outlier decides it."""
    ranks = np.abs(residuals).argsort().argsort() * 1.0
    fitted = design @ np.linalg.lstsq(design, ranks, rcond=None)[0]
    explained = fitted.var() / ranks.var()
    low, high = (np.abs(residuals)[part].mean() for part in np.array_split(fitted.argsort(), 5)[::4])
    chance = special.chdtrc(max(design.shape[1] - 1, 1), len(ranks) * explained)
    return Tested(
        bool(chance < LEVEL and high > 1.25 * low),
        f"Misses average {figure(low)} in the steadiest fifth of the rows and {figure(high)} in the widest.",
    )


def heavy_tails(residuals: Array, design: Array) -> Tested:
    """The Anscombe-Glynn test of kurtosis, after any spread that the features explain is divided out."""
    from scipy import stats

    if varying_spread(residuals, design).fires:
        sizes = np.abs(residuals) + 1e-9 * np.abs(residuals).mean()
        rows = Dataset(design[:, 1:], [""] * (design.shape[1] - 1), {"y": sizes})
        residuals = residuals / _fit("gamma", "positive", rows).predict(rows)
    excess = float(stats.kurtosis(residuals))
    fires = len(residuals) >= 20 and excess > 0.7 and stats.kurtosistest(residuals).statistic > _Z
    return Tested(bool(fires), f"The excess kurtosis of the misses is {figure(excess)}, where a bell has 0.")


def overdispersion(y: Array, mean: Array, parameters: int) -> Tested:
    """Dean and Lawless's score test."""
    score = (((y - mean) ** 2).sum() * len(y) / max(len(y) - parameters, 1) - y.sum()) / np.sqrt(
        2 * (mean**2).sum()
    )
    ratio = ((y - mean) ** 2 / mean).sum() / max(len(y) - parameters, 1)
    return Tested(
        bool(score > _Z and ratio > 1.1),
        f"Among rows that look alike, the variance is {figure(ratio)} times the mean.",
    )


def extra_zeros(model: Model, dataset: Dataset) -> Tested:
    """A score test: the count of zeros against the model's, allowing for what was estimated."""
    batch, design, signature = model.batch(dataset), _design(model, dataset), model.loss.signature

    def scores(rows: dict[str, Array]) -> Array:
        slopes = flatten(signature, model.loss.gradient(rows))
        return np.hstack([design * slopes[:, :1], slopes[:, 1:]])

    at_zero = batch | {"y": np.zeros(len(dataset))}
    log_chances = model.loss.log_density(at_zero)
    assert log_chances is not None
    chances, seen, own = np.exp(log_chances), (dataset.data["y"] == 0).mean(), scores(batch)
    shared = chances @ scores(at_zero)
    variance = chances @ (1 - chances) - shared @ np.linalg.lstsq(own.T @ own, shared, rcond=1e-10)[0]
    gap = seen - chances.mean()
    fires = gap > 0.01 and gap * len(dataset) > _Z * np.sqrt(max(variance, 0.02 * chances @ (1 - chances)))
    return Tested(
        bool(fires),
        f"{seen:.1%} of the labels are 0, where a {library.split(model.loss.name)[0].id} fit expects "
        f"{chances.mean():.1%}.",
    )


def unequal_odds(dataset: Dataset) -> Tested | None:
    """Brant's test: one logistic fit for each boundary between grades, whose slopes should agree."""
    splits = [
        replace(dataset, data={"y": (dataset.data["y"] > k) * 1.0}) for k in range(len(dataset.classes) - 1)
    ]
    splits = [rows for rows in splits if min(rows.data["y"].sum(), (1 - rows.data["y"]).sum()) >= 10]
    models = [_fit("binary_cross_entropy", "binary", rows) for rows in splits]
    if len(models) < 2 or not all(model.converged for model in models) or not models[0].free[1:].any():
        return None
    design, chances = _design(models[0], dataset), [model.predict(dataset) for model in models]

    def gram(i: int, j: int) -> Array:
        return np.asarray(design.T @ (design * (chances[max(i, j)] * (1 - chances[min(i, j)]))[:, None]))

    places = range(len(models))
    inverses = [np.linalg.pinv(gram(i, i)) for i in places]
    covariance = np.block(
        [[(inverses[i] @ gram(i, j) @ inverses[j])[1:, 1:] for j in places] for i in places]
    )
    slopes = np.array([model.theta[1:, 0][model.free[1:, 0]] for model in models])
    contrast = np.kron(np.diff(np.eye(len(models)), axis=0), np.eye(slopes.shape[1]))
    gaps = contrast @ slopes.ravel()
    chance = special.chdtrc(
        len(gaps), max(gaps @ np.linalg.pinv(contrast @ covariance @ contrast.T) @ gaps, 0)
    )
    worst = int(np.ptp(slopes, axis=0).argmax())
    name = np.array(dataset.names)[models[0].free[1:, 0]][worst]
    evidence = (
        f"The log-odds per standard deviation of `{name}` run from {figure(slopes[:, worst].min())} to "
        f"{figure(slopes[:, worst].max())} across the boundaries."
    )
    return Tested(bool(chance < LEVEL and np.ptp(slopes[:, worst]) > 0.2), evidence)


def _finding(
    check: str, tested: Tested, found: str, absent: str, harmless: str, change: str | None
) -> Finding:
    """`change` is the answer to change, if the departure matters for the goal."""
    if not tested.fires:
        return Finding(check, "pass", absent, tested.evidence)
    return Finding(check, "fail" if change else "limit", found, tested.evidence, change or harmless)


def _of_counts(loss: Loss, dataset: Dataset, on_family: bool) -> Iterator[Finding]:
    offset = "+exposure_offset" * ("exposure" in dataset.data)
    model = _fit(f"poisson{offset}", "count", dataset)
    wide = overdispersion(
        dataset.data["y"], model.predict(dataset) * dataset.data.get("exposure", 1), int(model.free.sum())
    )
    fixed_spread = on_family and len(loss.output_dims) == 1
    harmless = "Your loss allows for that." if on_family else "That does not bias what you asked for."
    yield _finding(
        "overdispersion",
        wide,
        "the counts are overdispersed",
        "no overdispersion shows",
        harmless,
        "Poisson tails will be too thin. Set `spread: overdispersed`." if fixed_spread else None,
    )
    zeros = extra_zeros(
        _fit(f"negative_binomial{offset}", "count", dataset) if wide.fires else model, dataset
    )
    change = "Set `spread: extra_zeros`." if on_family and "zero_logit" not in loss.output_dims else None
    yield _finding("extra_zeros", zeros, "there are extra zeros", "no extra zeros show", harmless, change)


def _of_amounts(loss: Loss, dataset: Dataset, expected: Expectations, on_family: bool) -> Iterator[Finding]:
    y = dataset.data["y"]
    in_logs = loss.kind.open_below and queries.uses(loss.prediction[0], "exp")
    rows = replace(dataset, data={"y": np.log(y) if in_logs else y})
    model = _fit("squared_error", "real", rows)
    residuals, design = rows.data["y"] - model.predict(rows), _design(model, rows)
    if residuals.std() <= 1e-9 * rows.data["y"].std():
        return
    scale = " in logs" * in_logs
    advice = (
        "Let the spread's output depend on the features, as the center does."
        if on_family
        else "That does not bias what you asked for."
    )
    yield _finding(
        "spread",
        varying_spread(residuals, design),
        f"the spread{scale} varies with the features",
        f"no change in spread{scale} shows",
        advice,
        None,
    )
    bell = on_family and library.page_has(loss.name, "bell_shaped")
    change = (
        (
            "A bell will understate the extremes. Set `spread: "
            f"{'heavy_tails' if loss.kind.low < 0 else 'several_peaks'}`."
        )
        if bell
        else None
    )
    fragile = expected.goal and expected.goal.is_additive and not expected.recorded_as(Mistakes)
    harmless = (
        "If the extremes are real, a mean must follow them. If they are mistakes, set `extremes: errors`."
        if fragile
        else "Your loss allows for that."
    )
    yield _finding(
        "heavy_tails",
        heavy_tails(residuals, design),
        f"the misses{scale} have heavy tails",
        f"no heavy tails{scale} show",
        harmless,
        change,
    )


def _balance(dataset: Dataset, expected: Expectations) -> Finding:
    y = dataset.data["y"]
    counts = (
        np.array([(1 - y).sum(), y.sum()])
        if len(dataset.classes) == 2
        else np.bincount(y.astype(int), minlength=len(dataset.classes))
    )
    shares, rarest = counts / counts.sum(), int(counts.argmin())
    told = (
        f"The rarest class, `{dataset.classes[rarest]}`, has {counts[rarest]:,.0f} rows "
        f"({shares[rarest]:.2%})."
    )
    if isinstance(expected.goal, Balanced) and not expected.recorded_as(Downsampled):
        stated = np.array(expected.shares)
        off = (np.abs(shares - stated) > 2.576 * np.sqrt(stated * (1 - stated) / len(y))) & (
            np.abs(shares / stated - 1) > 0.25
        )
        if off.any():
            key = (
                "rare_share: " + f"{shares[1]:.3g}"
                if len(shares) == 2
                else f"class_shares: {shares.round(4).tolist()}"
            )
            return Finding(
                "class_balance",
                "fail",
                "the classes' shares are not those in the spec",
                told,
                f"Set `{key}`.",
            )
    if shares[rarest] >= 0.1 / len(shares):
        return Finding("class_balance", "pass", "no class is rare", told)
    advice = (
        "If catching it matters more than accuracy, set `goal` to cost or balanced."
        if isinstance(expected.goal, Label)
        else "Do not reweight it: that would distort what you asked for."
    )
    return Finding("class_balance", "limit", "one class is rare", told, advice)


def _suggestions(loss: Loss, dataset: Dataset, expected: Expectations) -> Iterator[Finding]:
    if loss.params.keys() & {"delta", "scale"} and loss.signature.one_number:
        typical = 1.4826 * float(
            np.median(np.abs(dataset.data["y"] - _fit("absolute_error", "real", dataset).predict(dataset)))
        )
        name = next(iter(loss.params.keys() & {"delta", "scale"}))
        off = not 0.5 < float(np.asarray(loss.params[name])) / (typical or 1e-300) < 8
        told = f"an ordinary miss is about {figure(typical)}, and `{name}` is {loss.params[name]:g}"
        advice = f"Set `typical_error: {typical:.3g}`, which makes Huber's delta {1.345 * typical:.3g}."
        yield Finding("parameters", "limit" if off else "pass", told, advice=advice)
    if "power" in loss.params and library.page_has(loss.name, "variance_power"):
        y, size = observed_rates(dataset, loss.kind, expected)
        mean = fit(Evaluator(replace(loss, penalty=None)), dataset).predict(dataset)
        if np.log(mean).std() > 0.2:
            rows = Dataset(np.log(mean)[:, None], ["log mean"], {"y": size * (y - mean) ** 2 + 1e-300})
            power = float(_fit("gamma", "positive", rows).coefficients(rows)["log mean"] or 0)
            advice = (
                f"The nearest allowed `power` is {np.clip(power, 1.05, 1.95):.2f}. Any power gives the "
                "mean; this one uses the data best."
            )
            yield Finding(
                "parameters",
                "limit" if abs(np.clip(power, 1.05, 1.95) - loss.params["power"]) > 0.2 else "pass",
                f"the variance grows as the mean to the power {power:.2f}",
                advice=advice,
            )


def examine(loss: Loss, dataset: Dataset, expected: Expectations) -> list[Finding]:
    if not dataset.classes and not all(recording.shows_spread for recording in expected.recordings):
        return [
            Finding(
                "assumptions",
                "skipped",
                "the tests of spread and tails need labels that were all seen exactly",
            )
        ]
    real = dataset.rows(expected.stands_for(dataset.data["y"]) > 0)
    dataset, target = replace(real, weights=None, groups=None).at_most(200_000), loss.kind
    on_family, findings = bool(expected.goal and expected.goal.needs_density), list[Finding]()
    if target.is_number and target.whole:
        findings += _of_counts(loss, dataset, on_family)
    elif target.has_extremes and (target.low < 0 or target.open_below) and "exposure" not in dataset.data:
        findings += _of_amounts(loss, dataset, expected, on_family)
    if dataset.classes:
        findings.append(_balance(dataset, expected))
    if target.ordered:
        change = (
            "One score cannot serve every boundary. Set `loss: {use: ordinal_binary}`."
            if loss.learned
            else None
        )
        tested = unequal_odds(dataset)
        skipped = Finding(
            "proportional_odds", "skipped", "too few rows lie on each side of the boundaries to test it"
        )
        findings.append(
            _finding(
                "proportional_odds",
                tested,
                "the odds are not proportional",
                "no departure from proportional odds shows",
                "Your loss allows for that.",
                change,
            )
            if tested
            else skipped
        )
    return [*findings, *_suggestions(loss, dataset, expected)]
