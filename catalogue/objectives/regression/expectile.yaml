name: Expectile loss
aliases: [asymmetric_squared_error]
source: Newey and Powell (1987), asymmetric least squares
origin: decision
derivation: Squared misses are charged `level` when too low and 1 - `level` when too high.
targets: [numeric]
formula: |
  r = y - z
  where(r < 0, 1 - level, level) * r**2
params:
  level: {default: 0.5, above: 0, below: 1, from: [level, cost_under / (cost_under + cost_over)], about: "The share of the weight that goes to predicting too low."}
predicts: {expectile: z, cost: z}
traits: [any_scale]
minimizer: the expectile at `level`
assumptions:
  - Each side's cost grows with the square of the miss.
breaks:
  - An expectile is not a quantile. At level 0.9 it does not cover 90% of outcomes.
  - One wild label can move it without limit.
claims: {convex: true, smooth: true}
fits:
  - {goal: expectile, rank: 1}
  - {cost_shape: squared, rank: 1}
tempting:
  - {goal: quantile}
