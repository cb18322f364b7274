name: Binomial likelihood
source: statsmodels, the Binomial family
origin: likelihood
derivation: Each of a row's tries succeeds independently with the same chance.
targets: [count, fraction]
formula: y * softplus(-z) + (trials - y) * softplus(z)
constant: lgamma(y + 1) + lgamma(trials - y + 1) - lgamma(trials + 1)
distribution:
  tries: trials
  average: trials * sigmoid(z)
  fewest: trials * sigmoid(z) - 8 * sqrt(trials * sigmoid(z) * sigmoid(-z)) - 20
  most: trials * sigmoid(z) + 8 * sqrt(trials * sigmoid(z) * sigmoid(-z)) + 20
  log_step: where(y < trials, z + log(max(trials - y, 0.5) / (y + 1)), -999)
predicts: {mean: sigmoid(z), distribution: sigmoid(z)}
variants:
  fraction:
    formula: loss(y=y * trials)
    constant: lgamma(y * trials + 1) + lgamma(trials - y * trials + 1) - lgamma(trials + 1)
output: z is the log-odds that one try succeeds. A mean is predicted as that chance, and anything else as y itself in `trials` tries.
minimizer: the chance of success on one try
assumptions:
  - Tries within a row are independent, so a row with more tries counts for more.
breaks:
  - If tries within a row go together, the rows with most tries get too much say.
claims: {convex: true, smooth: true}
fits:
  - {labels: successes, goal: mean, rank: 1}
  - {labels: successes, goal: beyond_mean, spread: steady, rank: 1}
tempting:
  - {labels: successes, goal: distribution, spread: overdispersed}
