"""Modules for XGBoost and LightGBM."""

import numpy as np

from recipe.catalogue.natives import natives
from recipe.checks.suite import subject_of
from recipe.errors import InputError
from recipe.export import curvature
from recipe.export.arrays import full_slopes
from recipe.export.dropping import kept_rows
from recipe.export.module import About, assemble, body, in_pieces, indented, reads
from recipe.export.spellings import NUMPY
from recipe.loss.definition import Loss
from recipe.targets.samples import sample
from recipe.training.subject import ignores_shifts

_SURE = 10  # A logit at which a model has all but made up its mind.
_WEIGHTS = "sample_weight: np.ndarray | None = None"
_RISK_SETS = [
    "if len(y) > 10_000:",
    '    raise ValueError("This loss compares all pairs, so it takes at most 10,000 rows.")',
    "y, cutoff = np.float32(y), np.float32(cutoff)  # Labels are stored so, and ties must stay ties.",
]
_JOINT_SEARCH = """
    # The outputs can lie along a narrow valley, which moving one at a time would not follow.
    few = [None if each is None else each[:3000] for each in data]
    start = optimize.minimize(
        lambda tried: np.fmin(loss(_offsets(tried, len(few[0])), *few), 1e300),
        start,
        method="Nelder-Mead",
        options={"initial_simplex": start + np.eye(len(start) + 1, len(start)), "xatol": 1e-3},
    ).x"""
_WATCHED_FROM_THE_START = """
    if np.min(cutoff) >= 0.01:
        raise ValueError("Nobody was watched from age 0, so the first periods' risk cannot be learned.")"""
_PADDED = '''def _padded(column: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """One row for each list."""
    table = np.ones(mask.shape)
    table[mask] = column
    return table'''


def refusal(loss: Loss) -> str | None:
    """Why trees cannot train this loss."""
    signature = loss.signature
    if loss.learned:
        return (
            f"it learns `{next(iter(loss.learned))}` beside the model, and trees have no place for that. "
            "For grades, `ordinal_binary` needs none"
        )
    if loss.penalty:
        return (
            "its prior is on the model's weights, and trees have none. Set `prior: none`, and regularize "
            "the trees"
        )
    if loss.kind.has_flags:
        return "each row has many labels. Train one model for each, with the target `binary`"
    if not loss.kind.tabular:
        return f"an example of `{loss.target}` is not one row of a table"
    shapes = list(signature.outputs.values())
    if not loss.kind.in_lists and (
        any(signature.data.values()) or len(shapes[0]) > 1 or (len(shapes) > 1 and any(shapes))
    ):
        return "it needs more than one number per column for each row, which a table of labels cannot hold"
    return None


class _Layout:
    """How a booster's scores map to the loss's outputs."""

    def __init__(self, loss: Loss) -> None:
        signature, target = loss.signature, loss.kind
        self.outputs, self.lists = list(loss.output_dims), target.in_lists
        self.vector = bool(signature.outputs[signature.first]) and not self.lists
        self.width = signature.outputs[signature.first][0] if self.vector else len(self.outputs)
        self.columns = [name for name in loss.data_dims if name != "y"]
        if self.lists:
            self.columns = [*(name for name in self.columns if name != "mask"), "group"]
        self.typed = "".join(f", {name}: np.ndarray" for name in self.columns)  # As a function's parameters.
        self.passed = "".join(f", {name}" for name in self.columns)  # As its arguments.
        self.is_number = target.is_number and not self.vector
        self.has_risk_sets = signature.pairwise and "cutoff" in self.columns
        self.kept = kept_rows(loss)
        # Where the labels decide how many outputs there are: the largest label, and the count.
        self.largest = self.counted_as = ""
        if self.vector and (target.many_classes or signature.by_period):
            one_per_class = target.many_classes and self.width == signature.size
            if target.many_classes:  # A lifetime may outlast the last period.
                self.largest = "raw.shape[1] - 1" if one_per_class else "raw.shape[1]"
            if not any(isinstance(value, list) for value in loss.params.values()):
                highest = "int(np.ceil(np.max(y)))"
                self.counted_as = f"{highest} + 1" if one_per_class else highest

    def unpack(self, names: list[str]) -> list[str]:
        if self.lists:
            padded = [
                f"{name} = _padded({'raw' if name in self.outputs else name}, mask)"
                for name in names
                if name != "mask"
            ]
            return ["mask = np.arange(max(group)) < np.asarray(group)[:, None]", *padded]
        return [*_RISK_SETS * self.has_risk_sets, self.split("raw")]

    def split(self, scores: str) -> str:
        """The line that gives each output its column of the scores."""
        if len(self.outputs) == 1:
            return f"{self.outputs[0]} = {scores}"
        return f"{', '.join(self.outputs)} = {scores}.T"

    def pack(self, results: list[str]) -> str:
        if self.lists:
            return f"({results[0]})[mask]"
        return results[0] if len(results) == 1 else f"np.stack([{', '.join(results)}], axis=1)"


def _kept(loss: Loss, layout: _Layout) -> str:
    if layout.kept is None:
        return ""
    steps, [result] = body(NUMPY, loss, [layout.kept], {})
    names = ", ".join(["y", *layout.columns])
    lines = [
        '"""False on the rows that the loss leaves out. They must not set the start or the Hessian."""',
        f"{names} = map(np.asarray, ({names}))" if layout.columns else "y = np.asarray(y)",
        f"{loss.signature.first} = np.zeros(len(y))  # Constants take their precision from it.",
        *steps,
        f"return np.asarray({result}, bool)",
    ]
    return f"def _kept(y: np.ndarray{layout.typed}) -> np.ndarray:\n{indented(lines)}"


def _on_kept_rows(layout: _Layout) -> list[str]:
    """The opening lines of `derivatives`, after which no row is one that the loss leaves out."""
    columns = "".join(f", np.asarray({name})[kept]" for name in ["y", *layout.columns])
    return [
        f"kept = _kept(y{layout.passed})",
        "if not kept.all():",
        "    grad, hess = np.zeros(raw.shape), np.full(raw.shape, 1e-30)",
        "    if kept.any():",
        "        weights = None if sample_weight is None else np.asarray(sample_weight)[kept]",
        f"        grad[kept], hess[kept] = derivatives(raw[kept]{columns}, weights)",
        "    return grad, hess",
    ]


def _derivatives(loss: Loss, layout: _Layout) -> tuple[str, str]:
    """The function, and the helper that its Hessian calls, if any."""
    slopes = full_slopes(loss)
    second = curvature.second_derivatives(loss, slopes)
    hessian = curvature.choose(loss, second)
    count, roots = len(slopes), list(slopes)
    if hessian.reads_exact:
        roots += second or []
    if hessian.reads_values:
        roots.append(loss.graph.value)
    steps, results = body(NUMPY, loss, roots, loss.graph.names)
    lines = _on_kept_rows(layout) if layout.kept else []
    if layout.largest:
        lines += [
            f"if np.min(y) < 0 or np.max(y) > {layout.largest}:",
            '    raise ValueError(f"A label is out of range for {raw.shape[1]} outputs.")',
        ]
    lines += [*layout.unpack(reads(loss, roots)), *steps, f"grad = {layout.pack(results[:count])}"]
    if hessian.reads_exact:
        lines.append(f"exact = {layout.pack(results[count : 2 * count])}")
    if hessian.reads_values:
        lines.append(f"values = {results[-1]}")
    weights = "sample_weight"
    if layout.lists:
        weights = "np.repeat(sample_weight, group) if len(sample_weight) == len(group) else sample_weight"
    code = f'''@np.errstate(all="ignore")
def derivatives(raw: np.ndarray, y: np.ndarray{layout.typed}, {_WEIGHTS}) -> Pair:
    """Each row's gradient and Hessian.

    {hessian.why}
    """
{indented(lines)}
    hess = np.maximum({hessian.code}, 1e-30)
    if sample_weight is None:
        return grad, hess
    weight = np.reshape({weights}, {"(-1, 1)" if layout.width > 1 else "(-1,)"})
    return weight * grad, weight * hess'''
    return code, hessian.helper


def _mean_loss(loss: Loss, layout: _Layout) -> str:
    roots = [loss.graph.value, loss.graph.count]
    steps, [value, counted] = body(NUMPY, loss, roots, loss.graph.names)
    if layout.lists:
        steps += [
            "if sample_weight is not None and len(sample_weight) != len(group):",
            "    sample_weight = sample_weight[np.cumsum(group) - 1]",
        ]
    return f'''@np.errstate(all="ignore")
def loss(raw: np.ndarray, y: np.ndarray{layout.typed}, {_WEIGHTS}) -> float:
    """The mean loss. `raw` includes the starting score."""
    raw, y = _scores(raw, len(y)), np.ravel(y)
{indented([*layout.unpack(reads(loss, roots)), *steps, f"_values = {value}"])}
    _weights = np.ones(len(_values)) if sample_weight is None else sample_weight
    return float(np.sum(_weights * _values) / (np.sum(_weights * ({counted})) or 1))'''


def _prefers_a_sure_constant(loss: Loss) -> bool:
    """A score of the whole batch, such as F1, may be best with every row called a yes, or every row a no."""
    subject, z = subject_of(loss), loss.signature.first
    batch = sample(subject.signature, 8)
    return any(
        subject.gradient(batch | {z: np.full_like(batch[z], sure)})[z].sum() * sure < 0
        for sure in (_SURE, -_SURE)
    )


def _why_start_at_zero(loss: Loss, layout: _Layout) -> str | None:
    if layout.width > 1:
        return None
    if layout.lists or ignores_shifts(subject_of(loss)):
        return "Only differences between scores matter, so they start at 0."
    if loss.signature.coupled and loss.kind.is_class and _prefers_a_sure_constant(loss):
        return "The best constant is infinite, where no row would pull, so scores start at 0."
    return None


def _start(loss: Loss, layout: _Layout) -> str:
    header = f"def starting_score(y: np.ndarray{layout.typed}, {_WEIGHTS}"
    if why := _why_start_at_zero(loss, layout):
        return f'{header}) -> np.ndarray:\n    """{why}"""\n    return np.zeros(1)'
    passed = "".join(f", np.asarray({name})[rows]" for name in layout.columns)
    population = f"np.flatnonzero(_kept(y{layout.passed}))" if layout.kept else "len(y)"
    size = str(layout.width)
    if layout.counted_as:
        header, size = f"{header}, outputs: int | None = None", f"outputs or {layout.counted_as}"
    guesses = ""
    if layout.is_number:
        guesses = """
    middle = float(np.median(data[0]))
    guesses = [np.r_[guess, start[1:]] for guess in (0, middle, np.log(abs(middle) + 1e-9))]
    start = guesses[np.nanargmin([loss(_offsets(guess, len(rows)), *data) for guess in guesses])]"""
    if layout.is_number and layout.width > 1:
        guesses += _JOINT_SEARCH
    if loss.signature.by_period and "cutoff" in layout.columns:
        guesses = _WATCHED_FROM_THE_START
    return f'''{header}) -> np.ndarray:
    """The best constant output. Keep it with the model: `predict` needs it."""
    rows = np.random.default_rng(0).permutation({population})[:50_000]
    weights = None if sample_weight is None else np.asarray(sample_weight)[rows]
    data = np.asarray(y, float)[rows]{passed}, weights
    start = np.zeros({size}){guesses}

    def slope(output: int, value: float) -> float:
        start[output] = value
        return derivatives(_offsets(start, len(rows)), *data)[0].reshape(len(rows), -1)[:, output].sum()

    for output in list(range(len(start))) * {1 if layout.width == 1 else 4}:
        near = start[output]
        first = slope(output, near)
        step = -np.sign(first)
        while slope(output, near + step) * first > 1e-12 * first**2 and abs(step) < 1e15:
            near, step = near + step, 2 * step
        for _ in range(32):
            step /= 2
            near += step * (slope(output, near + step) * first > 0)
    return start'''


_XGBOOST = {
    "alias": "xgb",
    "dataset": "xgb.DMatrix",
    "build": "xgb.DMatrix(X, y, weight=sample_weight, base_margin=_offsets(start, len(y))GROUP, **options)",
    "weight": "weights if (weights := data.get_weight()).size else None",
    "metric": '"loss", {}',
    "metric_type": "tuple[str, float]",
    "settings": (
        '"base_score": 0.0, "disable_default_eval_metric": True, "min_child_weight": typical, '
        '"reg_lambda": typical'
    ),
    "wide": '"num_class": len(start)',
    "scores": (
        "model.predict(xgb.DMatrix(X, enable_categorical=True) if isinstance(model, xgb.Booster) else X, "
        "output_margin=True)"
    ),
    "usage": """    start = starting_score(yCOLS)
    train = dataset(X, y, startCOLS)
    model = xgb.train(settings(train, start), train, 200, obj=objective, custom_metric=metric)
    predictions = predict(raw_scores(model, X_new), start)

Or through scikit-learn's interface:

    model = xgb.XGBRegressor(objective=sklearn_objective(startCOLS), **settings(train, start))
    model.fit(X, y)
    predictions = predict(raw_scores(model, X_new), start)  # Not model.predict, which lacks the start.""",
}
_LIGHTGBM = {
    "alias": "lgb",
    "dataset": "lgb.Dataset",
    "build": "lgb.Dataset(X, y, weight=sample_weight, init_score=_offsets(start, len(y))GROUP, **options)",
    "weight": "data.construct().get_weight()",
    "metric": '"loss", {}, False',
    "metric_type": "tuple[str, float, bool]",
    "settings": '"metric": "None", "min_child_weight": 1e-3 * typical',
    "wide": '"num_class": len(start)',
    "scores": "model.predict(X, raw_score=True)",
    "usage": """    start = starting_score(yCOLS)
    train = dataset(X, y, startCOLS)
    model = lgb.train({"objective": objective, **settings(train, start)}, train, 200, feval=metric)
    predictions = predict(raw_scores(model, X_new), start)

Or through scikit-learn's interface:

    model = lgb.LGBMRegressor(objective=sklearn_objective(startCOLS), **settings(train, start))
    model.fit(X, y)
    predictions = predict(raw_scores(model, X_new), start)  # Not model.predict, which lacks the start.""",
}


def _interfaces(layout: _Layout, words: dict[str, str]) -> list[str]:
    kind, columns, names = words["dataset"], layout.typed, layout.passed
    attached = stored = ""
    if layout.columns:
        arrays = " ".join(f"np.asarray({name})," for name in layout.columns)
        attached, stored = f"\n    data.columns = ({arrays})", ", *data.columns"
    group = ", group=group" if layout.lists else ""
    wide = f", {words['wide']}" if layout.width > 1 else ""
    counted = f"[_kept(y{stored})]" if layout.kept else ""
    return [
        f'''def dataset(
    X: Any, y: np.ndarray, start: np.ndarray{columns},
    sample_weight: np.ndarray | None = None, **options: Any
) -> {kind}:
    """A training or validation set that starts from `start`."""
    data = {words["build"].replace("GROUP", group)}{attached}
    return data''',
        f'''def objective(raw: np.ndarray, data: {kind}) -> Pair:
    """For `train`. The library ignores row weights under a custom objective, so they are applied here."""
    y = data.get_label()
    return derivatives(_scores(raw, len(y)), y{stored}, _weights_of(data))''',
        f"""def metric(raw: np.ndarray, data: {kind}) -> {words["metric_type"]}:
    return {words["metric"].format(f"loss(raw, data.get_label(){stored}, _weights_of(data))")}""",
        f'''def settings(data: {kind}, start: np.ndarray) -> dict[str, Any]:
    """Parameters that a custom objective needs. Those that are compared with the Hessian follow its size."""
    y = data.get_label()
    hess = derivatives(_offsets(start, len(y)), np.asarray(y){stored})[1]{counted}
    typical = float(np.median(hess, axis=0).min())
    return {{{words["settings"]}{wide}}}''',
        f'''def sklearn_objective(start: np.ndarray{columns}) -> Callable[..., Pair]:
    """For the scikit-learn interface, which passes row weights only to a function with three parameters."""

    def fitted(y: np.ndarray, raw: np.ndarray, sample_weight: np.ndarray | None = None) -> Pair:
        return derivatives(_scores(raw, len(y)) + start, y{names}, sample_weight)

    return fitted''',
        f'''def sklearn_metric(start: np.ndarray{columns}) -> Callable[..., Any]:
    """For `eval_metric`, with the validation set's own columns."""

    def mean_loss(y: np.ndarray, raw: np.ndarray, sample_weight: np.ndarray | None = None) -> Any:
        value = loss(_scores(raw, len(y)) + start, y{names}, sample_weight)
        return {words["metric"].format("value") if words["alias"] == "lgb" else "value"}

    return mean_loss''',
        f'''def raw_scores(model: Any, X: Any) -> np.ndarray:
    """What the trees add to the starting score."""
    return {words["scores"]}''',
    ]


def _predict(loss: Loss, layout: _Layout) -> str:
    root, names = loss.prediction
    steps, [result] = body(NUMPY, loss, [root], names)
    columns = [name for name in reads(loss, [root]) if name in loss.data_dims]
    extra = "".join(f", {name}: np.ndarray" for name in columns)
    unpack = layout.split("(_scores(raw, len(raw)) + start)")
    lines = [
        '"""From `raw_scores` to the prediction or decision. The library leaves the starting score out."""',
        *in_pieces(NUMPY, loss, ["raw", "start", *columns], whole="start"),
        unpack,
        *steps,
        f"return {result}",
    ]
    return f"def predict(raw: np.ndarray, start: np.ndarray{extra}) -> np.ndarray:\n{indented(lines)}"


def module(loss: Loss, library: str, about: About) -> str:
    if why := refusal(loss):
        raise InputError(f"Trees cannot train `{loss.name}`: {why}.", "Export it to torch, jax or keras.")
    layout, words = _Layout(loss), _XGBOOST if library == "xgboost" else _LIGHTGBM
    derivatives, hessian_helper = _derivatives(loss, layout)
    shaped = "np.reshape(raw, (rows, -1))" if layout.width > 1 else "np.reshape(raw, rows)"
    helpers = [
        hessian_helper,
        _kept(loss, layout),
        f"def _scores(raw: np.ndarray, rows: int) -> np.ndarray:\n    return {shaped}",
        "def _offsets(start: np.ndarray, rows: int) -> np.ndarray:\n"
        "    return _scores(np.tile(start, (rows, 1)), rows)",
        f"def _weights_of(data: {words['dataset']}) -> np.ndarray | None:\n    return {words['weight']}",
    ]
    usage = "Train with it like this:\n\n" + words["usage"].replace("COLS", layout.passed)
    if layout.lists:
        helpers.append(_PADDED)
        usage += "\n\n`group` holds the length of each list, whose rows lie together."
    if native := natives(loss).get(library):
        usage += f"\n\nThe library also has this loss built in, which needs none of this file: {native}"
    blocks = [
        "Pair = tuple[np.ndarray, np.ndarray]",
        derivatives,
        _mean_loss(loss, layout),
        _start(loss, layout),
        *_interfaces(layout, words),
        _predict(loss, layout),
        *helpers,
    ]
    return assemble(NUMPY, loss, about, usage, blocks, [f"import {library} as {words['alias']}"])
