name: Mean of the worst misses
aliases: [conditional_value_at_risk, superquantile]
source: Rockafellar and Uryasev (2000), optimization of conditional value-at-risk
origin: decision
derivation: A threshold is charged in full, and each miss for how far it goes beyond. At the best threshold, that averages to the mean size of the worst misses.
targets: [numeric]
outputs: {z: [], threshold: []}
formula: threshold + relu(abs(y - z) - threshold) / worst_share
params:
  worst_share: {default: 0.05, above: 0, below: 1, from: [worst_share], about: "The share of the misses that counts."}
predicts: {cost: z}
output: z is the prediction, and threshold the size of miss at which the worst begin. Learn a threshold for each row to count the worst among rows that look alike, or one for all rows to count the worst overall.
traits: [any_scale]
minimizer: the point midway between the quantiles that leave half of `worst_share` on each side
assumptions:
  - The largest labels are real, and a miss outside the worst share does not count at all.
breaks:
  - Only the worst rows give z a gradient, so batches must be large enough to hold several of them.
claims: {convex: true, smooth: false}
fits:
  - {cost_shape: worst_share, rank: 1}
