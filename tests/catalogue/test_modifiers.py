"""Each modifier on each loss, alone and after another: it is refused, or it means what its page says.

A meaning is stated in numpy, from the evaluator of the loss under the modifier. A premise is what the
modifier's derivation takes for granted about the objective, and is measured here, not read from a trait.
"""

from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import special, stats

from recipe import api
from recipe.catalogue import library
from recipe.catalogue.forms import Form, bind, form_named, form_of, modify
from recipe.catalogue.traits import TRAITS
from recipe.errors import InputError
from recipe.loss.definition import Loss
from recipe.loss.evaluator import Evaluator
from recipe.targets.samples import complete, sample

ROWS = 6
MODIFIERS = library.modifiers()
COUNTS = np.arange(200.0)
LOG_STEP = 0.05
GAPS = np.exp(np.arange(-25, 60, LOG_STEP))  # From y to where even a log-logistic tail has died out.


def close(actual, expected):
    assert_allclose(actual, expected, rtol=1e-6, atol=1e-8, equal_nan=False)


@dataclass
class Case:
    """A form, the form under its last modifier, and a batch for both."""

    under: Form
    form: Form

    @cached_property
    def new(self):
        return Evaluator(bind(self.form, {}, {}))

    @cached_property
    def old(self):
        return Evaluator(replace(bind(self.under, {}, {}), size=self.new.signature.size))

    @cached_property
    def batch(self):
        batch = sample(self.new.signature, ROWS)
        # Mild outputs keep tails within reach of the integrals, and a low cap is one that binds.
        batch |= {name: 0.3 * batch[name] for name in self.new.signature.outputs}
        if "cap" in batch:
            batch["cap"] = np.linspace(0.05, 1.5, ROWS)
        if self.new.loss.target == "count" and "y" in batch and "cutoff" not in batch:
            batch["y"][0] = 0
        return batch

    def __getitem__(self, name):
        return self.batch[name] if name in self.batch else np.asarray(self.new.loss.params[name])

    def at(self, **changes):
        """The batch with some changes. A single number fills its whole array."""
        return self.batch | {
            name: value if np.ndim(value) else np.full(self[name].shape, float(value))
            for name, value in changes.items()
        }

    def before(self, **changes):
        return self.old.value(self.at(**changes))

    def slope_before(self, **changes):
        return self.old.gradient(self.at(**changes))["z"]

    def predicted_before(self, **changes):
        return self.old.predict(self.at(**changes))

    def predicts(self, goal):
        return Evaluator(bind(self.form, {}, {}, self.form.predicts[goal])).predict(self.batch)

    def equals(self, expected):
        close(self.new.value(self.batch), expected)

    def has_density(self, log_jacobian=0, **changes):
        """Its density is the one under it at other inputs, and is there only if that one is."""
        assert (self.form.density is None) == (self.under.density is None)
        if self.form.density:
            close(self.new.log_density(self.batch), self.old.log_density(self.at(**changes)) + log_jacobian)

    def chances(self, values):
        """The density under it at several values of y for each row."""
        many = {name: np.repeat(array, values.shape[1], axis=0) for name, array in self.batch.items()}
        density = np.exp(self.old.log_density(many | {"y": values.ravel()}))
        return np.nan_to_num(density).reshape(values.shape)

    def chance_from(self, start):
        """P(Y >= start), by summing or integrating the density."""
        if self.new.loss.target == "count" and not has_identity_link(self):
            return self.chances(np.ceil(start)[:, None] + COUNTS).sum(axis=1)
        return self.chances(start[:, None] + GAPS) @ GAPS * LOG_STEP

    def classes(self):
        """Each class in turn as the label of every row."""
        if self.new.loss.target == "binary":
            return [0, 1]
        size = self.new.signature.size
        return [np.tile(row, (ROWS, 1)) for row in np.eye(size)] if self["y"].ndim > 1 else list(range(size))


def by_row(values, like):
    return values.reshape(ROWS, *[1] * (like.ndim - 1))


def has_identity_link(case):
    return np.allclose(case.predicted_before(z=case["z"] + 1), case.predicted_before() + 1)


def has_a_mass_at_zero(case):
    return "zero_logit" in case.batch and case.new.loss.target != "count"


def z_for(case, prediction):
    """The z at which the loss under the modifier predicts this, through an identity or a log link."""
    return prediction if has_identity_link(case) else np.log(prediction)


# Meanings.


def ceiling(case):
    top = case["ceiling"]
    case.batch["z"] = case["z"] + top
    above = case.before(y=top, z=np.minimum(case["z"], top))
    case.equals(np.where(case["y"] < top, case.before(), above))
    close(case.predicts("cost"), case.predicted_before())


def tag_weights(case):
    each = [case.before(y=case["y"][:, [tag]], z=case["z"][:, [tag]]) for tag in range(case["y"].shape[1])]
    case.equals((np.where(case["y"] == 1, case["tag_weights"], 1) * np.transpose(each)).mean(axis=1))
    assert_array_equal(case.predicts("cost"), case["z"] > 0)


def class_weights(case):
    if case.new.loss.target == "multilabel":
        tag_weights(case)
        return
    if case.new.loss.target == "binary":
        weights = np.where(case["y"] == 1, case["positive_weight"], 1)
        call = case.before(y=1) < case.before(y=0)
    else:
        weights = 1 / (len(case["shares"]) * case["shares"][case["y"].astype(int)])
        call = case["z"].argmax(axis=1)
    case.equals(weights * case.before())
    assert_array_equal(case.predicts("balanced"), call)
    assert ("probability" in case.form.predicts) == ("probability" in case.under.predicts)


def error_bar_weights(case):
    case.equals(case.before() / (case["noise_variance"] + case["label_variance"]))


def exposure_offset(case):
    exposure = by_row(case["exposure"], case["z"])
    z = case["z"] + np.log(exposure)
    close(
        case.predicted_before(z=z), by_row(exposure, case.predicted_before()) * case.new.predict(case.batch)
    )
    case.equals(case.before(z=z))
    case.has_density(z=z)


def exposure_weight(case):
    case.equals(case["exposure"] * case.before(y=case["y"] / case["exposure"]))
    assert case.form.density is None


def extra_zeros(case):
    share = special.expit(case["zero_logit"])
    chance = share * (case["y"] == 0) + (1 - share) * np.exp(case.old.log_density(case.batch))
    case.equals(-np.log(chance))
    close(case.new.log_density(case.batch), np.log(chance))
    assert set(case.form.predicts) <= {"mean", "distribution"}  # A quantile would not scale with the share.
    close(case.predicts("mean"), (1 - share) * case.predicted_before())


def forward_correction(case):
    rate, own = case["noise_rate"], np.exp(-case.before())
    others = case.new.signature.size - 1 if case.new.loss.target == "multiclass" else 1
    if "y" in case.batch:
        close(sum(np.exp(-case.before(y=label)) for label in case.classes()), 1)
    case.equals(-np.log((1 - rate) * own + rate / others * (1 - own)))


def grouped(case):
    """The sum of the members' predictions and their number, for each group."""
    members = np.stack([case.predicted_before(z=column) for column in case["z"].T], axis=1)
    close(case.new.predict(case.batch), members)
    return (members * case["mask"]).sum(axis=1), case["mask"].sum(axis=1)


def group_mean(case):
    total, size = grouped(case)
    case.equals(size * case.before(z=total / size))


def group_total(case):
    total, size = grouped(case)
    counts = case.new.loss.target == "count"
    z = np.log(total) if counts else total
    close(case.predicted_before(z=z), total)
    case.equals(case.before(z=z) / (1 if counts else size))
    if case.form.density:  # It is each member's own.
        close(case.new.log_density(case.batch)[:, 0], case.old.log_density(case.at(z=case["z"][:, 0])))


def own_values(case, batch):
    """Values that stand for all that each row's y can be, and the chance of each, from its density."""
    target = case.new.loss.target
    if target == "count" and "log_scale" not in batch:
        values, widths = COUNTS, 1
    elif case.under.id in ("gaussian_nll", "logistic_nll"):
        values, widths = np.arange(-90, 90, 0.02), 0.02
    elif target == "fraction":
        values = special.expit(np.arange(-13.8, 13.8, 0.02))
        widths = values * (1 - values) * 0.02
    else:
        values = np.exp(np.arange(-50, 25, 0.01))
        widths = values * 0.01
        if "zero_logit" in batch:
            values, widths = np.r_[0, values], np.r_[1, widths]
    many = {name: np.repeat(array, len(values), axis=0) for name, array in batch.items()}
    density = np.exp(case.old.log_density(many | {"y": np.tile(values, ROWS)}))
    return values, np.nan_to_num(density).reshape(ROWS, -1) * widths


def group_moments(case):
    outputs, y = case.new.signature.outputs, case["y"]
    if "precision" in outputs:  # Far enough from 0 and 1 for the values above.
        case.batch["precision"] += 6
    mean, variance, all_zero = np.zeros(ROWS), np.zeros(ROWS), np.ones(ROWS)
    for member, kept in enumerate(case["mask"].T):
        values, chances = own_values(case, case.batch | {name: case[name][:, member] for name in outputs})
        mean += kept * (chances @ values)
        variance += kept * (chances @ values**2 - (chances @ values) ** 2)
        all_zero *= np.where(kept, chances[:, 0] * ("zero_logit" in outputs), 1)
    some = 1 - all_zero
    mean, variance = mean / some, (variance + mean**2) / some - (mean / some) ** 2
    floor = 0.25 if case.under.id == "negative_binomial" else 0
    scored = ((y - mean) ** 2 + floor) / (variance + floor) / 2 + np.log(variance + floor) / 2 - np.log(some)
    expected = np.where((y == 0) & (all_zero > 0), -np.log(all_zero + 1e-300), scored)
    assert_allclose(case.new.value(case.batch), expected, 1e-4, 1e-4)


def averaged(case):
    case.equals(case.before(y=case["y"] * case["mask"].sum(axis=1)))


def error_bar_blur(case):
    case.batch["y"][0] = -0.3
    case.batch["label_variance"] += 0.1
    values, chances = own_values(case, case.batch)
    errors = stats.norm.pdf(case["y"][:, None], values, np.sqrt(case["label_variance"])[:, None])
    assert_allclose(case.new.value(case.batch), -np.log((chances * errors).sum(axis=1)), atol=1e-3)
    exact = case.at(label_variance=0, y=np.abs(case["y"]))
    close(case.new.value(exact), -case.old.log_density(exact))


def exposure_sum(case):
    wider = {"z": case["z"] * case["exposure"], "log_scale": case["log_scale"] + np.log(case["exposure"]) / 2}
    case.equals(case.before(**wider))
    case.has_density(**wider)


def censored(case, chance):
    """Exact rows keep their loss. The others have this chance, among the rows that could be recorded."""
    recorded = case.chance_from(case["cutoff"]) if "cutoff" in case.batch else 1
    value, exact = case.new.value(case.batch), case["event"] == 1
    close(value[exact], case.before()[exact])
    close(np.exp(-value)[~exact], (chance / recorded)[~exact])
    case.has_density()


def right_censored(case):
    at_zero = case.chances(np.zeros((ROWS, 1)))[:, 0] if has_a_mass_at_zero(case) else 0
    censored(case, case.chance_from(case["y"]) + at_zero * (case["y"] == 0))


def left_censored(case):
    censored(case, 1 - case.chance_from(case["y"]))


def interval_censored(case):
    chance = case.chance_from(case["y"]) - case.chance_from(case["y"] + case["width"])
    recorded = case.chance_from(case["cutoff"]) if "cutoff" in case.batch else 1
    close(np.exp(-case.new.value(case.batch)), chance / recorded)
    close(case.new.value(case.at(width=0)), np.log(recorded) - case.old.log_density(case.batch))
    case.has_density()


def watched_from_the_cutoff(case):
    """Cox's risk sets lose those who have yet to join. A hazard loses the periods before."""
    y, z, cutoff = case["y"], case["z"], np.minimum(case["y"] - 1, np.arange(ROWS) % 3)
    if case.new.signature.coupled:
        at_risk = [z[(y >= time) & (cutoff < time)] for time in y]
        scores = [special.logsumexp(each) if each.size else 0 for each in at_risk] - z
        expected = np.where((case["event"] > 0) & (y > cutoff), scores, 0)
    else:
        expected = case.before() - case.before(y=cutoff, event=0)
    close(case.new.value(case.at(cutoff=cutoff)), expected)


def truncated(case):
    if "given_entry" in case.under.parts:
        return watched_from_the_cutoff(case)
    case.equals(case.before() + np.log(case.chance_from(case["cutoff"])))
    return case.has_density()


def first_ending(case):
    if "event" in case.batch:
        case.batch["event"] = case["event"] * (1 + np.arange(ROWS) % 3)
        case.equals(case.before(event=np.minimum(case["event"], 1)))
    else:
        case.equals(case.before())


def known_cap(case):
    limit = by_row(z_for(case, case["cap"]), case["z"])
    z, predicted = np.minimum(case["z"], limit), case.predicted_before()
    close(case.predicted_before(z=z), np.minimum(predicted, by_row(case["cap"], predicted)))
    case.equals(case.before(z=z))


def label_smoothing(case):
    """It pulls as if, now and then, the label were drawn evenly."""
    target = case.new.loss.target
    labels = {"multilabel": [0, 1], "sequence": range(case.new.signature.size)}.get(target) or case.classes()
    even = np.mean([case.slope_before(y=label) for label in labels], axis=0)
    expected = (1 - case["smoothing"]) * case.slope_before() + case["smoothing"] * even
    close(case.new.gradient(case.batch)["z"], expected)


def log_target(case):
    logs = np.log(case["y"])
    if "ceiling" in case.new.loss.params:  # It is an amount too, and one whose log is not zero.
        case.new = case.new.with_params({"ceiling": 2})
        case.old = case.old.with_params({"ceiling": np.log(2)})
    case.equals(case.before(y=logs))
    case.has_density(-logs, y=logs)
    assert not {"mean", "mode", "expectile"} & set(case.form.predicts)
    for goal in set(case.form.predicts) & set(case.under.predicts):
        under = Evaluator(bind(case.under, {}, {}, case.under.predicts[goal]))
        close(case.predicts(goal), np.exp(under.predict(case.batch)))


def logit_adjustment(case):
    binary = case.new.loss.target == "binary"
    shares = case["share" if binary else "shares"]
    z = case["z"] + (special.logit(shares) if binary else np.log(shares))
    case.equals(case.before(z=z))
    chances = case.predicted_before(z=z)
    close(case.predicts("probability"), chances)
    assert_array_equal(
        case.predicts("balanced"), chances > shares if binary else (chances / shares).argmax(1)
    )


def mask(case):
    """The loss and its mean are those of the kept entries alone, whatever the others hold."""
    kept = case["mask"]
    if kept.ndim == 1:
        rest = {name: array[kept] for name, array in case.batch.items()}
        close(case.new.value(case.batch)[kept], case.old.value(rest))
        if "y" in case.batch:
            case.batch["y"][~kept] = np.nan
        close(case.new.mean(case.batch), case.old.mean(rest))
        return
    kept[-1] = False
    hidden = case.at(y=np.where(kept, case["y"], np.nan), z=np.where(kept, case["z"], np.nan))
    value, count = case.new.value(hidden), case.new.count(hidden)
    for row in range(ROWS - 1):
        alone = {name: case[name][row : row + 1, kept[row]] for name in ("y", "z")}
        close(value[row] / count[row], case.old.mean(alone))
    assert (value[-1], count[-1]) == (0, 0)
    assert_array_equal(case.new.gradient(hidden)["z"][~kept], 0)


def relevant_only(case):
    case.equals(case.before(y=1.0 * (case["y"] >= case["relevant_grade"])))


def position_correction(case):
    """A click needs its item to be seen. Averaged over that, it pulls as the true label does."""
    expected = case.new.gradient(case.at(y=0))["z"]
    for item in range(case["y"].shape[1]):
        click = np.where(np.arange(case["y"].shape[1]) == item, case["y"], 0)
        pull = case.new.gradient(case.at(y=click))["z"] - case.new.gradient(case.at(y=0))["z"]
        expected = expected + case["propensity"][:, [item]] * pull
    close(expected, case.slope_before())


def as_if_repeated(case, times):
    repeated = {name: np.repeat(array, times, axis=0) for name, array in case.batch.items()}
    close(case.new.value(case.batch).sum(), case.old.value(repeated).sum())
    case.has_density()


def row_weights(case):
    case.batch["weight"] = 1.0 + np.arange(ROWS)
    as_if_repeated(case, 1 + np.arange(ROWS))


def sampling_weights(case):
    as_if_repeated(case, np.where(case["y"] == 0, round(1 / case["keep_rate"]), 1))


def drop_impossible(case):
    kept = np.arange(ROWS) % 2 == 0
    mistyped = case.at(y=np.where(kept, case["y"], 3 * case["largest_real"]))
    close(case.new.value(mistyped), np.where(kept, case.before(), 0))
    close(case.new.mean(mistyped), case.old.mean({name: array[kept] for name, array in case.batch.items()}))
    assert not case.new.gradient(mistyped)["z"][~kept].any()


def error_bar_variance(case):
    log_scale = np.log(np.exp(2 * case["log_scale"]) + case["label_variance"]) / 2
    case.equals(case.before(log_scale=log_scale))
    close(case.new.predict(case.batch), case.predicted_before())


def learned_noise(case):
    """Each pull is divided by the noise level, and that level rises with the miss."""
    near, far = (case.at(log_noise=0, z=case["z"] + shift) for shift in (0, 9))
    level = np.exp(case["log_noise"])
    assert_allclose(case.new.gradient(case.batch)["z"] * by_row(level, case["z"]), case.slope_before(), 1e-3)
    extra = case.old.value(far) - case.old.value(near)
    pulls = [case.new.gradient(each)["log_noise"] for each in (near, far)]
    assert_allclose(pulls[0] - pulls[1], extra, 1e-3, 1e-9)
    assert (pulls[0] <= 0.5).all()


def sampling_offset(case):
    case.equals(case.before(z=case["z"] - np.log(case["keep_rate"])))
    close(case.new.predict(case.batch), case.predicted_before())


@cache
def penalty_on(penalty, weights):
    loss = Loss("penalty", "real", penalty, {"prior_scale": 2.0}, {"weights": (len(weights),)})
    return Evaluator(loss).value(complete(loss.signature, 1, {"weights": np.array([weights])}))


def prior(cost):
    def meaning(case):
        assert case.under.penalty is None
        assert (case.form.parts, case.form.predicts) == (case.under.parts, case.under.predicts)
        assert case.form.density == case.under.density
        close(penalty_on(case.form.penalty, (3.0, -1.0)), cost(np.array([3.0, -1.0]) / 2).sum())

    return meaning


MEANINGS = {
    meaning.__name__: meaning
    for meaning in (
        *(ceiling, class_weights, error_bar_weights, exposure_offset, exposure_weight, extra_zeros),
        *(forward_correction, group_mean, group_total, interval_censored, known_cap, label_smoothing),
        *(left_censored, log_target, logit_adjustment, mask, position_correction, right_censored),
        *(row_weights, sampling_offset, sampling_weights, truncated),
        *(averaged, error_bar_blur, exposure_sum, group_moments),
        *(drop_impossible, error_bar_variance, first_ending, learned_noise, relevant_only),
    )
} | {
    "gaussian_prior": prior(lambda scaled: scaled**2 / 2),
    "tuned_penalty": prior(lambda scaled: scaled**2 / 2),
    "laplace_prior": prior(np.abs),
}


# Premises.


def predicts_z_alone(case):
    return has_identity_link(case) and len(case.old.signature.outputs) == 1


def recovers_log_odds(case):
    """Where the labels follow the softmax of z, nothing pulls on z."""
    z = case["z"]
    chances = special.softmax(z if z.ndim > 1 else np.stack([0 * z, z], axis=1), axis=1)
    pulls = [by_row(p, z) * case.slope_before(y=y) for p, y in zip(chances.T, case.classes(), strict=True)]
    return np.allclose(sum(pulls), 0)


def recovers_means(case):
    """The pull is linear in y, so a sum or an average of labels pulls as its members do."""
    low, middle, high = (case.old.gradient(case.at(y=y, z=case["z"][:, 0]))["z"] for y in (1, 5, 9))
    return np.allclose(low + high, 2 * middle)


def recovers_quantiles(case):
    """A label far above pulls the same however far it is, and it does pull."""
    far = case.slope_before(y=10)
    return np.array_equal(far, case.slope_before(y=1000)) and far.any()


def gives_counts_chances(case):
    chances = case.chances(np.tile(COUNTS, (ROWS, 1)))
    return not has_identity_link(case) and np.allclose(chances.sum(axis=1), 1)


def keeps_rows_apart(case):
    return not case.old.signature.coupled


PREMISES = {
    "ceiling": predicts_z_alone,
    "class_weights": keeps_rows_apart,
    "drop_impossible": keeps_rows_apart,
    "error_bar_weights": predicts_z_alone,
    "exposure_weight": lambda case: len(case.old.signature.outputs) == 1 and "trials" not in case.batch,
    "extra_zeros": gives_counts_chances,
    "group_mean": recovers_means,
    "group_total": recovers_means,
    "known_cap": recovers_quantiles,
    "log_target": has_identity_link,
    "logit_adjustment": recovers_log_odds,
    "sampling_offset": recovers_log_odds,
}


def accepted(form, modifier):
    """The modified form, or None if it is refused."""
    try:
        modified = modify(form, modifier)
    except InputError:
        return None
    return None if modified.misfit else modified


@cache
def singles(modifier_id):
    """Every objective and target that the modifier accepts."""
    forms = (form_of(page, target) for page in library.objectives().values() for target in page.targets)
    if "on_totals" in MODIFIERS[modifier_id].needs:  # Only another modifier gives a loss that.
        forms = (modified for _, modified in singles("group_moments").values())
    pairs = ((form, accepted(form, MODIFIERS[modifier_id])) for form in forms)
    return {(form.id, form.target): (form, modified) for form, modified in pairs if modified}


def doubles(first_id, second):
    for _, once in singles(first_id).values():
        if twice := accepted(once, second):
            yield once, twice


def check(under, form, premise=None):
    case = Case(under, form)
    try:
        assert premise is None or premise(case)
        MEANINGS[form.modifiers[-1].id](case)
    except Exception as error:
        error.add_note(f"In {form.name} on {form.target}.")
        raise


@pytest.mark.parametrize("modifier", MODIFIERS)
def test_it_means_what_its_page_says_on_every_loss_that_it_accepts(modifier):
    assert singles(modifier)
    for under, form in singles(modifier).values():
        check(under, form, PREMISES.get(modifier))


@pytest.mark.parametrize("modifier", MODIFIERS)
def test_it_means_the_same_after_another_modifier(modifier):
    second = MODIFIERS[modifier]
    for first in MODIFIERS.values():
        if first.order <= second.order:
            for under, form in doubles(first.id, second):
                check(under, form)


@pytest.mark.parametrize("modifier", MODIFIERS)
def test_it_cannot_be_named_twice(modifier):
    _, once = next(iter(singles(modifier).values()))
    with pytest.raises(InputError, match="named twice"):
        api.evaluator(f"{once.name}+{modifier}", once.target)


@pytest.mark.parametrize("modifier", MODIFIERS.values(), ids=MODIFIERS)
def test_its_page_names_only_known_traits_and_modifiers(modifier):
    assert {trait for target in modifier.targets for trait in modifier.on(target).needs} <= set(TRAITS)
    assert set(modifier.clashes) <= set(MODIFIERS)


@pytest.mark.parametrize(
    "name",
    [
        "dice_cross_entropy+mask",
        "binary_cross_entropy+label_smoothing+mask",
        "gaussian_nll+log_target+right_censored",
        "pinball+log_target+known_cap",
        "poisson+exposure_offset+extra_zeros",
        "poisson+extra_zeros+right_censored",
        "weibull+right_censored+truncated",
        "weibull+exposure_offset",
        "binomial+extra_zeros",
        "cross_entropy+logit_adjustment+forward_correction",
        "cross_entropy+logit_adjustment+label_smoothing",
        "kl_divergence+label_smoothing",
        "hinge+class_weights",
        "multi_quantile+known_cap",
    ],
)
def test_an_unusual_but_sound_combination_is_accepted(name):
    assert api.show(name)["formula"]


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("pinball+group_total", "needs squared error"),
        ("squared_error+exposure_offset", "z is the log of the prediction"),
        ("cox+row_weights", "without looking at the others"),
        ("hurdle+extra_zeros", "already has"),
        ("poisson+exposure_offset+exposure_weight", "count twice"),
        ("poisson+gaussian_prior+laplace_prior", "one penalty"),
    ],
)
def test_a_misfit_builds_for_a_spec_and_is_refused_by_name(name, reason):
    assert reason in form_named(name).misfit
    for use in (api.show, api.evaluator):
        with pytest.raises(InputError, match=reason):
            use(name)


def test_a_perfect_mask_costs_nothing_however_many_pixels_are_ignored():
    loss = api.evaluator("dice_cross_entropy+mask")
    y = np.array([[1.0, 0, 1, 0]])
    close(loss.mean({"y": y, "z": 40 * (2 * y - 1), "mask": np.array([[True, True, False, False]])}), 0)


def test_an_elementwise_loss_is_pooled_over_the_kept_entries():
    loss = api.evaluator("binary_cross_entropy+mask", "multilabel")
    batch = sample(loss.signature, ROWS)
    assert_array_equal(loss.count(batch), batch["mask"].sum(axis=1))
