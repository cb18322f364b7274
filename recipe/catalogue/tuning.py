"""The decision rules of metrics that score many rows or pixels at once. They are tuned, so they are code.

An export carries its rule as `tune` and `decide`, in numpy whatever the framework.
"""

from dataclasses import dataclass

from recipe.catalogue.questions import Answers, metric_in

_PAIRED = """
def _paired(predictions, y, axes=1):
    predictions, y = np.asarray(predictions, float), np.asarray(y, float).ravel()
    predictions = predictions.ravel() if axes == 1 else predictions
    if predictions.ndim != axes or len(predictions) != len(y) or not len(y):
        raise ValueError(f"{len(y)} labels do not go with predictions of shape {predictions.shape}.")
    if not np.isfinite(predictions).all() or not ((y >= 0) & (y % 1 == 0)).all():
        raise ValueError("Predictions must be finite, and labels whole numbers from 0.")
    return predictions, y
"""
_THRESHOLD = '''
def tune(predictions, y, keep_rate=1.0):
    """The threshold with the best {metric} on rows that the model did not train on, with true labels.

    If their noes were down-sampled, `keep_rate` is the share that was kept.
    """
    predictions, y = _paired(predictions, y)
    if set(y) != {{0, 1}}:
        raise ValueError("The labels must be 0 and 1, with some of each.")
    order = np.argsort(-predictions)
    ranked, hits = predictions[order], np.cumsum(y[order])
    called = hits + np.cumsum(1 - y[order]) / keep_rate
{totals}    below = np.append(ranked[1:], -np.inf)
    scores = np.where(ranked > below, {score}, -np.inf)
    best = np.argmax(scores)
    middle = (ranked[best] + below[best]) / 2
    return float(middle if middle < ranked[best] else below[best]) if scores[best] > 0 else np.inf


def decide(predictions, threshold):
    return np.asarray(predictions, float) > threshold
'''
_KAPPA = '''
def tune(predictions, y):
    """The cut points with the best kappa on these rows, which the model should not have trained on."""
    predictions, y = _paired(predictions, y)
    order = np.argsort(predictions)
    ranked, y, rows = predictions[order], y[order], len(y)
    edges = np.concatenate([[-np.inf], (ranked[:-1] + ranked[1:]) / 2, [np.inf]])
    allowed = np.flatnonzero(np.concatenate([[True], ranked[:-1] < ranked[1:], [True]]))
    above = np.append(np.cumsum(y[::-1])[::-1], 0)
    steps = np.arange(1, int(y.max()) + 1)
    # Each cut is a place among the sorted rows. They start at the labels' own shares, and move in turn.
    cuts = allowed[np.searchsorted(allowed, np.searchsorted(np.sort(y), steps))]
    for _ in range(100):
        before = cuts.copy()
        for moved in range(len(cuts)):
            low, high = np.concatenate([[0], cuts, [rows]])[[moved, moved + 2]]
            tried = allowed[(allowed >= low) & (allowed <= high)]
            gained = cuts[moved] - tried
            products = above[cuts].sum() - above[cuts[moved]] + above[tried]
            chance = ((rows - cuts).sum() + gained) * y.mean()
            squares = (2 * steps - 1) @ (rows - cuts) + (2 * steps[moved] - 1) * gained
            kappas = 2 * (products - chance) / np.maximum(squares + y @ y - 2 * chance, 1e-9)
            cuts[moved] = tried[np.argmax(kappas)]
        if (cuts == before).all():
            break
    return edges[cuts]


def decide(predictions, cuts):
    """Grades, from 0."""
    return np.searchsorted(cuts, np.asarray(predictions, float))
'''
_MACRO_F1 = '''
def tune(predictions, y):
    """A weight for each class, from rows that the model should not have trained on."""
    chances, y = _paired(predictions, y, axes=2)
    chances, y, classes = np.maximum(chances, 1e-300), y.astype(int), chances.shape[1]
    if y.max() >= classes:
        raise ValueError(f"The labels go up to {y.max()}, and there are {classes} classes.")
    true = np.bincount(y, minlength=classes)

    def score(calls):
        sizes = np.maximum(true + np.bincount(calls, minlength=classes), 1)
        return (np.bincount(y[calls == y], minlength=classes) / sizes).sum()

    def improved(weights):
        """Each weight in turn. A class may be called from a fifth to five times as often as it occurs."""
        for moved in [*np.flatnonzero(true)] * 4:
            rest = chances * weights * (np.arange(classes) != moved)
            rivals, needed = rest.argmax(axis=1), rest.max(axis=1) / chances[:, moved]
            steps = np.unique(needed)
            shares = np.minimum(np.geomspace(0.2, 5, 60) * true[moved] / len(y), 1)
            places = np.searchsorted(steps, np.quantile(needed, shares))
            above = np.append(steps[1:], 4 * steps[-1])
            tried = [weights[moved], *np.unique((steps + above)[places.clip(0, len(steps) - 1)] / 2)]
            weights[moved] = max(tried, key=lambda weight: score(np.where(weight > needed, moved, rivals)))
        return weights

    starts = [1.0 * (true > 0), true / chances.sum(axis=0), (true > 0) / np.sqrt(chances.sum(axis=0))]
    return max(map(improved, starts), key=lambda weights: score(decide(chances, weights)))


def decide(predictions, weights):
    return np.argmax(np.maximum(np.asarray(predictions, float), 1e-300) * weights, axis=-1)
'''
_REGION = '''
def decide(predictions):
    """The pixels with the best expected {metric}, for each image along the first axis.

    An empty mask for an empty truth counts as a full overlap. Pixels are taken as independent, and
    the expectation is expanded to second order.
    """
    chances = np.asarray(predictions, float)
    flat = chances.reshape(len(chances), -1)
    ranked = -np.sort(-flat, axis=1)
    hits, marked = np.cumsum(ranked, axis=1), np.arange(1, flat.shape[1] + 1)
    doubts = np.cumsum(ranked * (1 - ranked), axis=1)
    # The mean and variance of what the hits are divided by.
{sizes}
    scores = {factor}hits * (1 / size + variance / size**3)
    lowest = np.take_along_axis(ranked, scores.argmax(axis=1)[:, None], axis=1)
    is_worth_it = scores.max(axis=1) > np.prod(1 - flat, axis=1)
    return ((flat >= lowest) & is_worth_it[:, None]).reshape(chances.shape)
'''


@dataclass(frozen=True)
class TunedRule:
    code: str
    says: str


def _threshold(metric: str, score: str) -> TunedRule:
    last = {"yeses": "hits", "rows": "called"}
    totals = "".join(f"    {name} = {sums}[-1]\n" for name, sums in last.items() if name in score)
    says = f"Say yes above the threshold with the best {metric} on held-out rows."
    return TunedRule(
        _THRESHOLD.format(metric=metric, score=score, totals=totals) + "\n" + _PAIRED, f"{says} {_HOW}"
    )


def _region(metric: str, factor: str, sizes: str) -> TunedRule:
    says = f"In each image, mark the likeliest pixels, as many as give the best expected {metric}."
    return TunedRule(
        _REGION.format(metric=metric, factor=factor, sizes=sizes), f"{says} The export's `decide` does that."
    )


_HOW = "The export's `tune` finds that from predictions and true labels, and `decide` applies it."
_F1 = "2 * hits / (called + yeses)"
_SPREAD = "np.sqrt(np.maximum(called * (rows - called) * yeses * (rows - yeses), 1))"
# Given that a marked pixel is a hit, the true region holds that one for certain.
_DICE_SIZES = """    sure = doubts / np.maximum(hits, 1e-300)
    size, variance = marked + hits[:, -1:] + sure, np.maximum(doubts[:, -1:] - sure * (1 - sure), 0)"""
_IOU_SIZES = "    size, variance = marked + hits[:, -1:] - hits, doubts[:, -1:] - doubts"
RULES = {
    "f1": _threshold("F1", _F1),
    "both_f1": _threshold(
        "macro F1", f"{_F1} + 2 * (rows - called - yeses + hits) / (2 * rows - called - yeses)"
    ),
    "mcc": _threshold("MCC", f"(rows * hits - called * yeses) / {_SPREAD}"),
    "recall": _threshold("recall at your precision", "hits * (hits / called >= PRECISION)"),
    "kappa": TunedRule(
        _KAPPA + "\n" + _PAIRED,
        f"Cut the average grade at the points with the best kappa on held-out rows. {_HOW}",
    ),
    "macro_f1": TunedRule(
        _MACRO_F1 + "\n" + _PAIRED,
        f"Give each class a weight, and call the one whose weighted chance is highest. {_HOW}",
    ),
    "dice": _region("Dice", "2 * ", _DICE_SIZES),
    "iou": _region("IoU", "", _IOU_SIZES),
}


def rule_for(answers: Answers) -> str:
    metric = metric_in(answers)
    code = RULES[metric.rule].code if metric and metric.rule else ""
    if "keep_rate" in answers:  # Held-out rows may or may not have been sampled too, so it must be told.
        code = code.replace("keep_rate=1.0", "*, keep_rate")
    return f"PRECISION = {answers['precision']!r}\n\n{code}" if "precision" in answers else code
