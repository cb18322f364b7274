"""Step 8 on imperfect data: `outlier`, `imbalance`, `label_noise` and `threshold_collapse`."""

from dataclasses import replace

import numpy as np

from recipe.checks.expectations import Expectations
from recipe.checks.findings import Finding, figure, figures
from recipe.checks.gradients import not_finite
from recipe.checks.profile import Ray, optima, pull
from recipe.checks.scenarios import classes, preferences
from recipe.checks.subject import Subject
from recipe.checks.trials import Trial, complaints, train
from recipe.targets.populations import symmetric
from recipe.targets.samples import complete, sample


def check_outlier(subject: Subject, expected: Expectations) -> Finding:
    signature = subject.signature
    if signature.family != "number" or signature.structure.high < np.inf or signature.target == "angle":
        return Finding("outlier", "skipped", "the target has no room for an extreme value")
    if not subject.has_gradient or signature.coupled:
        return Finding(
            "outlier",
            "skipped",
            "it has no gradient for a single row" if subject.has_gradient else "it has no gradient",
        )
    clean, strays = symmetric(signature.target), np.array([1e6, 1e12])
    if signature.one_number:
        trials = [Trial("", {"y": np.r_[clean.atoms, y]}, np.r_[1999 * clean.weights, 1]) for y in strays]
        fits = train(subject, trials)
        near, far = (float(np.ravel(fit.prediction)[0]) for fit in fits)
        moves = not abs(far - near) <= 1e-3 * clean.spread
        example = (
            f"Moving one label in 2,000 from 1e6 to 1e12 takes the prediction from {figure(near, 4)} to "
            f"{figure(far, 4)}."
        )
    else:
        near, far = pull(
            subject, complete(signature, 2, {"y": strays, signature.first: optima(subject, [clean.mean])})
        )
        moves = not far <= 1.01 * near
        example = f"A label pulls with {figure(near)} at 1e6, and with {figure(far)} at 1e12."
    if not moves:
        return Finding("outlier", "pass", "one wild label has a bounded effect")
    if expected.extremes_are_errors:
        return Finding(
            "outlier",
            "fail",
            "one wild label drags it without limit, and you said that extremes are mistakes\n"
            f"{example}\nUse a loss whose pull is bounded, or set `extremes: real`.",
        )
    return Finding("outlier", "limit", f"one wild label drags it without limit\n{example}")


def check_imbalance(subject: Subject, expected: Expectations) -> Finding:
    signature = subject.signature
    if signature.family not in ("binary", "classes", "flags"):
        return Finding("imbalance", "skipped", "the target has no classes")
    if expected.goal in (None, "other", "overlap") or not subject.has_gradient:
        return Finding(
            "imbalance",
            "skipped",
            "no probability or decision is asked for" if subject.has_gradient else "it has no gradient",
        )
    if signature.coupled or expected.observed == "positives_only":
        return Finding(
            "imbalance", "skipped", "its rows see each other, so a class at 1:10,000 needs too large a batch"
        )
    trials = classes.rare_trials(signature, expected)
    if wrong := complaints(subject, trials):
        what = (
            "its probabilities are distorted" if expected.goal == "probability" else "it makes the wrong call"
        )
        return Finding(
            "imbalance",
            "fail",
            f"with a rare class {what}\n{wrong[0][1]}\n"
            "Train on the classes as they come, and put any costs in the decision rule.",
        )
    if expected.goal == "label":
        return Finding(
            "imbalance",
            "limit",
            "it never picks a class that is everywhere unlikely, which is right for accuracy",
        )
    return Finding("imbalance", "pass", "it holds with a class at 1:100 and at 1:10,000")


def check_label_noise(subject: Subject, expected: Expectations, rays: list[Ray]) -> Finding:
    signature, check = subject.signature, "label_noise"
    pairs = signature.family == "preference" and signature.form == "pairs"
    if signature.family not in ("binary", "classes", "flags") and not pairs:
        return Finding(check, "skipped", "the target has no labels to flip")
    if not subject.has_gradient:
        return Finding(check, "skipped", "it has no gradient")
    if expected.noise_rate and (pairs or expected.goal in ("probability", "cost", "balanced")):
        trials = (
            [preferences.strength_trial(signature, expected)]
            if pairs
            else classes.trials(signature, expected)
        )
        if wrong := complaints(subject, trials):
            return Finding(
                check,
                "fail",
                f"it learns the flipped labels, not the clean ones\n{wrong[0][1]}\n"
                "Model the flips, as `forward_correction` does.",
            )
        return Finding(check, "pass", "it recovers the clean answer at your noise rate")
    undecided, mislabeled = rays[0].at(np.array([0.0, 100 if pairs else 10]))[1]
    if not mislabeled >= undecided / 2 or not mislabeled:
        return Finding(check, "pass", "a mislabeled example soon stops pulling")
    example = (
        f"It pulls with {figure(mislabeled)} when the model is sure that the label is wrong, and "
        f"{figure(undecided)} when it is undecided."
    )
    if expected.observed == "some_wrong":
        return Finding(
            check,
            "fail",
            "a mislabeled example never stops pulling, and you said that some labels are wrong\n"
            f"{example}\nGive `noise_rate` so that it can be corrected for, or use a bounded loss.",
        )
    return Finding(check, "limit", f"a mislabeled example never stops pulling\n{example}")


def check_threshold_collapse(subject: Subject) -> Finding:
    """Thresholds close in on a grade that no example has, and nothing stops them from crossing."""
    signature, check = subject.signature, "threshold_collapse"
    missing = signature.size // 2
    shares = (np.arange(signature.size) != missing) * 1.0
    [fit] = train(
        subject, [replace(classes.trial_on(shares + 1e-300, signature, Expectations()), weights=shares)]
    )
    base = sample(signature, signature.size)
    batches = [fit.batch] + [
        base
        | {
            name: np.broadcast_to(scale * np.arange(base[name].shape[-1]) + shift, base[name].shape)
            for name in signature.learned
        }
        for scale, shift in ((0, 0), (0, -50), (-1, 1.0))
    ]
    for batch in batches:
        if wrong := not_finite(subject, batch):
            return Finding(
                check,
                "fail",
                f"it breaks when its thresholds meet or cross\n{wrong}\n"
                "Learn the gaps between thresholds, through `softplus`.",
            )
    return Finding(
        check,
        "pass",
        "its thresholds may meet without breaking it\n"
        f"With grade {missing} absent from the data it predicts "
        f"{figures(np.round(fit.prediction, 4))}.",
    )
