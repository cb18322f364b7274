name: Conditional ordinal likelihood (CORN)
aliases: [continuation_ratio]
source: Shi, Cao and Raschka (2023)
origin: likelihood
derivation: A grade is reached by passing each lower one in turn, and each pass is a yes or no.
targets: [ordinal]
formula: |
  reached = y >= index(z)
  count = sum(reached)
  sum(reached * (softplus(z) - (y > index(z)) * z))
predicts:
  probability: diff(append(-expm1(cumsum(log_sigmoid(z))), 1))
output: z holds, for each grade but the last, the log-odds of going higher once it is reached.
minimizer: the probability of each grade
assumptions:
  - Grades are numbered from 0, in order.
breaks:
  - The top boundaries are learned only from the few rows that reach them.
claims: {convex: true, smooth: true}
fits:
  - {goal: [probability, median, mean, label, cost], rank: 4}
