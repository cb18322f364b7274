name: Cumulative link likelihood
aliases: [ordinal, proportional_odds, ordered_logit]
chapter: 18
origin: likelihood
derivation: One hidden score, cut at ordered thresholds, gives each grade a probability and respects their order.
targets: [ordinal]
outputs: {z: []}
learned: {cuts: [K-1]}
# -log(sigmoid(b[y] - z) - sigmoid(b[y - 1] - z)), as a sum of logs that cannot cancel. Gaps pass
# through softplus to keep the thresholds in order, and log(1 - exp(-softplus(c))) is log_sigmoid(c).
formula: |
  k = index(cuts)
  thresholds = cumsum(where(k == 0, cuts, softplus(cuts)))
  upper = softplus(z - thresholds) - where(k > 0, log_sigmoid(cuts), 0)
  sum(where(k == y, upper, 0) + where(k == y - 1, softplus(thresholds - z), 0))
predicts:
  probability: diff(append(sigmoid(thresholds - z), 1))
output: z is one score. `cuts` is learned with the model and holds the first threshold, then the raw gaps.
minimizer: the probability of each grade, under proportional odds
assumptions:
  - A feature shifts the odds of "above this grade" by the same factor at every grade (proportional odds).
  - Grades are numbered from 0, in order. Their spacing is learned.
breaks:
  - The thresholds around a grade that never occurs collapse onto each other. Watch the gaps in training.
  - One score cannot describe an item that people either love or hate.
claims: {convex: null, smooth: true}
fits:
  - {goal: [probability, median, mean, label, cost], rank: 1}
