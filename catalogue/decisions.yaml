# How a goal is read off a fitted distribution. The first row whose parts the distribution has is used.
#   quantile(level=...), average()   its own
#   values(), chances()              its outcomes in rising order, and the chance of each
#   run(), cell()                    how many outcomes, `step()` apart, each of those stands for, or how wide a stretch
#   density(), log_cdf(), log_sf()   at y, and log_mgf() at `rate`
#   beyond(pulls=...)                how much of a vector over the outcomes falls on the outermost
#   cost(y=..., z=...)               the stated cost, which is `steep_cost` too if its slope grows without limit
#   scaled(x=...), unscaled(x=...)   to and from the scale on which misses count: logs, if in percent
# `predict` is the prediction. With `minimize`, it is the `action` at which that formula is lowest.
- when: {goal: order}
  predict: quantile(level=0.5)
  says: Sort by the median time.
- when: {goal: direction}
  predict: where(quantile(level=0.5) > 0, 1, -1)
  says: Say up, as 1, where the fitted median is above zero, and otherwise down, as -1.
- when: {goal: samples}
  predict: |
    place = grid(4)
    lower = where(place < 1, quantile(level=0.125), quantile(level=0.375))
    where(place < 2, lower, where(place < 3, quantile(level=0.625), quantile(level=0.875)))
  says: Each scenario is the middle of an equal slice of the fitted distribution.
- when: {target: above_zero, goal: ratio}
  predict: exp(sum(chances() * log(max(values(), 1e-3 * abs(quantile(level=0.5))))))
  says: Quote the geometric mean of the fitted distribution.
- when: {goal: [ratio, rmsle]}
  predict: expm1(sum(chances() * log1p(max(values(), 0))))
  says: Quote the geometric mean of 1 + y under the fitted distribution, less 1.
- when: {goal: mape}
  minimize: sum(others(where(values() > 0, chances(), 0)) * abs(1 - action / others(max(values(), 1e-30))))
  says: Quote the value with the lowest expected percentage error under the fitted distribution.
- when: {goal: smape}
  minimize: sum(others(chances()) * abs(others(values()) - action) / (abs(others(values())) + abs(action)))
  says: Quote the value with the lowest expected sMAPE under the fitted distribution.
- when: {goal: mode}
  minimize: -density(y=action)
  says: Pick the value at which the fitted density is highest.
- when: {cost_shape: per_row}
  predict: quantile(level=under_cost / (under_cost + over_cost))
  says: Each row's costs make its best action a quantile, at the level under_cost / (under_cost + over_cost).
- when: {cost_shape: worst_share}
  predict: unscaled(x=(scaled(x=quantile(level=worst_share / 2)) + scaled(x=quantile(level=1 - worst_share / 2))) / 2)
  params:
    worst_share: {default: 0.05, above: 0, below: 1, from: [worst_share], about: "The share of the misses that counts."}
  says: Among rows that look alike, the worst misses are smallest midway between the fitted quantiles that leave half of `worst_share` on each side.
# Were the action known to lie just above some outcome, it would be a weighted mean. The true one is the
# farthest of those. The upper tail enters only through the exact mean.
- when: [{cost_shape: squared}, {goal: expectile}]
  predict: |
    extra = (1 - 2 * lean) * chances()
    actions = (lean * average() + cumsum(extra * scaled(x=values()))) / (lean + cumsum(extra))
    unscaled(x=where(lean > 0.5, max(max(actions), average()), min(min(actions), average())))
  params:
    lean: {default: 0.5, above: 0, below: 1, from: [level, cost_under / (cost_under + cost_over)], about: "The share of the weight that falls on being too low."}
  says: The best action is an expectile of the fitted distribution. It is inf where that has no finite mean.
- when: {cost_shape: ceiling}
  predict: unscaled(x=sum(chances() * scaled(x=min(values(), ceiling))))
  params:
    ceiling: {default: 1, from: [ceiling], about: "The level above which all values are alike."}
  says: The best action is the mean of the fitted distribution, with every outcome capped at `ceiling`.
- when: {cost_shape: exponential}
  predict: -log_mgf(rate=-steepness) / steepness
  params:
    steepness: {default: 1, nonzero: true, from: [steepness], about: "How fast the cost explodes, per unit."}
  says: The best action follows from the fitted distribution. It is infinite where its tail makes every action's expected cost infinite.
- when: {cost_shape: tolerance, errors: units}
  minimize: |
    start = others(floor(values() / step() + 0.5) - floor(run() / 2))
    span = floor(2 * tolerance / step())
    first = floor(action / step() - span / 2 + 0.5)
    held = min(first + span + 1, start + others(run())) - max(first, start)
    -sum(others(chances() / max(run(), 1)) * max(held, 0))
  # It holds the most outcomes when it is centered on them.
  predict: |
    half = floor(2 * tolerance / step()) / 2
    (floor(action / step() - half + 0.5) + half) * step()
  says: Center the window where the fitted distribution puts the most chance inside it.
- when: {cost_shape: tolerance, errors: units}
  minimize: -sum(others(chances()) * clip((tolerance - abs(others(values()) - action)) / others(cell() + 1e-30) + 0.5, 0, 1))
  says: Center the window where the fitted distribution puts the most chance inside it.
# The chance of a miss is taken in logs, so that it still has a lowest point where it is nearly 0.
- when: {target: real, cost_shape: tolerance}
  minimize: logaddexp(log_cdf(y=action - tolerance), log_sf(y=action + tolerance))
  says: Center the window where the fitted distribution puts the most chance inside it.
- when: {cost_shape: tolerance, errors: percent}
  minimize: logaddexp(log_cdf(y=max(action, 1e-30) * exp(-tolerance)), log_sf(y=max(action, 1e-30) * exp(tolerance)))
  says: Center the window where the fitted distribution puts the most chance inside it.
- when: {cost_shape: tolerance, errors: units}
  least: tolerance
  minimize: |
    lower = action - tolerance
    logaddexp(where(lower > 0, log_cdf(y=max(lower, 1e-30)), -1e30), log_sf(y=action + tolerance))
  says: Center the window where the fitted distribution puts the most chance inside it.
# Misses are taken relative to the spread, since their fourth power soon overflows float32.
- when: {cost_shape: worst_case}
  minimize: |
    outcomes = scaled(x=values())
    size = max(outcomes) - min(outcomes) + 1e-30
    sum(others(chances()) * ((others(outcomes) - scaled(x=action)) / size)**4)
  predict: |
    outcomes = scaled(x=values())
    pulls = chances() * ((outcomes - scaled(x=action)) / (max(outcomes) - min(outcomes) + 1e-30))**3
    where(abs(beyond(pulls=pulls)) > 0.03 * sum(abs(pulls)), inf, action)
  says: Take the action with the lowest expected cost under the fitted distribution. It is inf where the far tail would decide it.
# Where the outermost outcomes still pull on the action, those beyond them would decide it.
- when: {cost_shape: formula}
  anywhere: true
  minimize: sum(others(chances()) * cost(y=others(scaled(x=values())), z=scaled(x=action)))
  predict: |
    outcomes = scaled(x=values())
    center = scaled(x=action)
    reach = (scaled(x=quantile(level=0.99)) - scaled(x=quantile(level=0.01))) / 10
    pulls = chances() * (steep_cost(y=outcomes, z=center + reach) - steep_cost(y=outcomes, z=center - reach))
    where((abs(beyond(pulls=pulls)) <= 0.03 * sum(abs(pulls))) & (sum(abs(pulls)) < inf), action, inf)
  says: Take the action with the lowest expected cost under the fitted distribution. It is inf where the far tail would decide it, or the cost overflows.
- when: {cost_shape: [formula, wrong_sign]}
  anywhere: true
  minimize: sum(others(chances()) * cost(y=others(scaled(x=values())), z=scaled(x=action)))
  says: Take the action with the lowest expected cost under the fitted distribution.
- when: {cost_shape: tolerance}
  minimize: sum(others(chances()) * cost(y=others(scaled(x=values())), z=scaled(x=action)))
  says: Take the action with the lowest expected cost under the fitted distribution.
