"""Is a predicted number what the goal asks for, on a known population?"""

from dataclasses import replace

import numpy as np

from recipe.checks.expectations import Expectations
from recipe.checks.findings import figure, figures
from recipe.checks.trials import Fit, typical_values
from recipe.formula.evaluate import calculate
from recipe.formula.kernels import Array
from recipe.targets.populations import Population
from recipe.targets.samples import complete

SURROGATE_REGRET = 0.03


def log_density(fit: Fit, atoms: Array, widths: Array) -> Array:
    """The predicted log-density of each atom. A bare formula is read as minus a log-likelihood."""
    signature = fit.subject.signature
    outputs = {name: np.repeat(fit.batch[name][:1], len(atoms), axis=0) for name in signature.free}
    batch = complete(signature, len(atoms), outputs | {"y": atoms})
    stated = fit.subject.log_density(batch)
    if stated is not None:
        return stated
    scores = -fit.subject.value(batch)
    return np.asarray(scores - np.logaddexp.reduce(scores + np.log(widths)))


def _distribution(fit: Fit, population: Population) -> str | None:
    mass = np.exp(log_density(fit, population.atoms, population.widths)) * population.widths
    misplaced = float(np.maximum(population.weights - mass, 0).sum())
    if misplaced <= 0.015:
        return None
    edge = population.edge(0.9)
    tail = population.atoms > edge
    return (
        f"it misplaces {misplaced:.0%} of the probability, and gives values up to {figure(edge)} "
        f"a chance of {mass[~tail].sum():.1%} for a true {population.weights[~tail].sum():.1%}"
    )


def _quantiles(guesses: Array, population: Population, levels: Array, assumed: bool) -> str | None:
    for guess, level in zip(np.sort(guesses), np.sort(levels), strict=True):
        low, high = population.quantile(level)
        if assumed:
            smooth = population.smooth_quantile(level)
            low, high = min(low, smooth), max(high, smooth)
        room = population.spread * (0.03 if assumed else 1e-3 if len(levels) == 1 else 0.01)
        if not low - room <= guess <= high + room:
            below = population.weights[population.atoms <= guess + room].sum()
            name = "median" if level == 0.5 else f"{level:.4g} quantile"
            true = population.quantile(level)[0]
            return (
                f"it predicts {figure(guess)} for a {name} of {figure(true)}, with {below:.1%} of values "
                "at or below it"
            )
    return None


def regret(guess: float, population: Population, expected: Expectations) -> tuple[float, float]:
    """The cost beyond the best action's, as a share of what a poor guess costs; and that action."""
    scale = np.log if expected.percent else np.positive
    atoms = scale(population.atoms)

    def cost(actions: Array) -> Array:
        y, z = np.tile(atoms, len(actions)), np.repeat(actions, len(atoms))
        each = calculate(str(expected.cost), expected.cost_params, y=y, z=z)
        return np.asarray(np.nan_to_num(each.reshape(len(actions), -1) @ population.weights, nan=np.inf))

    guesses = typical_values(atoms, population.weights, 30)
    actions = np.unique(np.r_[guesses, np.linspace(atoms[0], atoms[-1], 30)])
    costs = cost(np.r_[scale(guess), guesses])
    for _ in range(3):
        place = int(cost(actions).argmin())
        best = actions[place]
        actions = np.r_[
            np.linspace(actions[max(place - 1, 0)], actions[min(place + 1, len(actions) - 1)], 15), best
        ]
        actions.sort()
    lowest = cost(np.array([best]))[0]
    at_random = min(costs[1:].mean() - min(lowest, 0), 10 * abs(lowest) + 1)
    if expected.surrogate:
        at_random = costs[1:].max() - lowest
    return float((costs[0] - lowest) / max(at_random, 1e-300)), float(
        np.exp(best) if expected.percent else best
    )


def _near(guess: float, name: str, true: float, room: float) -> str | None:
    if abs(guess - true) <= room:
        return None
    digits = 3 if figure(guess) != figure(true) else 5
    told = f"it predicts {figure(guess, digits)} for {name} of {figure(true, digits)}"
    if name == "a mean" and true > 0 and 0 <= guess < 10 * true and abs(guess / true - 1) > 0.01:
        told += f", so totals would come out {abs(guess / true - 1):.0%} {'low' if guess < true else 'high'}"
    return told


def _point(guess: float, population: Population, expected: Expectations, assumed: bool) -> str | None:
    room = population.spread * (0.02 if assumed else 1e-3)
    atoms, weights = population.atoms, population.weights
    match expected.goal:
        case "expectile":
            if expected.percent:
                true = np.exp(replace(population, atoms=np.log(atoms)).expectile(expected.levels[0]))
            else:
                true = population.expectile(expected.levels[0])
            return _near(guess, "a best action", true, room)
        case "mode":
            density = weights / population.widths
            if np.interp(guess, atoms, density, 0, 0) > density.max() / 5:
                return None
            return (
                f"it predicts {figure(guess)}, where almost no value lies; the likeliest is "
                f"{figure(atoms[density.argmax()])}"
            )
        case "ratio":
            shift = float(atoms[0] == 0)
            typical = [
                np.exp(weights @ np.log(atoms + shift)) - shift,
                *population.quantile(0.5),
                population.mean,
            ]
            return (
                None
                if min(typical) - room <= guess <= max(typical) + room
                else _near(guess, "a typical value", typical[0], 0)
            )
        case "cost":
            extra, best = regret(guess, population, expected)
            if extra <= (SURROGATE_REGRET if expected.surrogate else 1e-4):
                return None
            return (
                f"it predicts {figure(guess)} where {figure(best)} costs least, and loses {extra:.1%} of "
                "what a poor guess costs"
            )
    return _near(guess, "a mean", population.mean, room)


def judge(population: Population, expected: Expectations, assumed: bool, fit: Fit) -> str | None:
    """With `assumed`, the atoms stand for a continuous family, so the margin is wider."""
    if expected.goal == "distribution":
        return _distribution(fit, population)
    guesses = np.ravel(fit.prediction)
    levels = np.array(expected.levels or [0.5])
    if expected.goal == "samples":
        levels = (np.arange(max(len(guesses), 2)) + 0.5) / max(len(guesses), 2)
    if len(guesses) != len(levels):
        return (
            f"it predicts {figures(guesses)}, where {len(levels)} "
            f"number{'s are' if levels[1:].size else ' is'} needed"
        )
    if expected.goal in ("median", "quantile", "quantiles", "interval", "samples"):
        return _quantiles(guesses, population, levels, assumed)
    if fit.subject.signature.target == "angle":
        true = float(np.angle(population.weights @ np.exp(1j * population.atoms)))
        nearest = true + float(np.angle(np.exp(1j * (guesses[0] - true))))
        return _near(nearest, "a mean direction", true, 1e-3)
    return _point(float(guesses[0]), population, expected, assumed)
