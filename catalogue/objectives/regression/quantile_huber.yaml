name: Quantile Huber loss
aliases: [huber_pinball]
source: Dabney et al. (2018), distributional reinforcement learning with quantile regression
origin: hybrid
derivation: Pinball's corner is rounded off within `delta` of the truth, so that small misses pull less. It is divided by `delta`, and becomes pinball as that shrinks.
targets: [numeric]
formula: |
  r = y - z
  rounded = min(abs(r), delta)
  where(r < 0, 1 - level, level) * rounded * (abs(r) - rounded / 2) / delta
params:
  level: {default: 0.5, above: 0, below: 1, from: [level], about: "The share of the weight that goes to predicting too low."}
  delta: {default: 1, above: 0, about: "The miss at which it turns from squared to straight, in the units of y."}
predicts: {quantile: z}
minimizer: a value that is near the quantile at `level` if `delta` is small beside the spread, and is the expectile if it is large
assumptions:
  - "`delta` is small beside the spread of the outcomes."
breaks:
  - It is not a quantile loss. Where outcomes spread by less than `delta`, level 0.9 covers about 80% of a bell.
claims: {convex: true, smooth: true}
tempting:
  - {goal: quantile, labels: exact}
