name: Beta-binomial likelihood
source: scipy.stats.betabinom
origin: likelihood
derivation: Each row has its own chance of success, drawn from a beta distribution, and its tries share that chance.
targets: [count, fraction]
outputs: {z: [], dispersion: []}
# The first factor of each rising product is taken apart, which keeps it finite as a or b underflows.
formula: |
  total = 1 / (softplus(dispersion) + 1e-12)
  a = total * sigmoid(z)
  b = total * sigmoid(-z)
  misses = trials - y
  from_hits = softplus(-z) - log(total) - log_rising(a + 1, relu(y - 1))
  from_misses = softplus(z) - log(total) - log_rising(b + 1, relu(misses - 1))
  log_rising(total, trials) + where(y > 0.5, from_hits, 0) + where(misses > 0.5, from_misses, 0)
constant: lgamma(y + 1) + lgamma(trials - y + 1) - lgamma(trials + 1)
distribution:
  tries: trials
  average: trials * sigmoid(z)
  fewest: trials * sigmoid(z) - 8 * sqrt(trials * sigmoid(z) * sigmoid(-z) * (1 + trials / total)) - 20 * (1 + trials / total)
  most: trials * sigmoid(z) + 8 * sqrt(trials * sigmoid(z) * sigmoid(-z) * (1 + trials / total)) + 20 * (1 + trials / total)
  log_step: |
    left = max(trials - y, 1)
    where(y < trials, log(left / (y + 1)) + log(max(y + a, 1e-30)) - log(max(left - 1 + b, 1e-30)), -999)
predicts: {mean: sigmoid(z), distribution: sigmoid(z)}
variants:
  fraction:
    formula: loss(y=y * trials)
    constant: lgamma(y * trials + 1) + lgamma(trials - y * trials + 1) - lgamma(trials + 1)
output: sigmoid(z) is the mean chance of success, and 1 / softplus(dispersion) the sum of the beta's two shapes. A mean is predicted as that chance, and anything else as y itself in `trials` tries.
minimizer: the mean chance of success, and how much it varies from row to row
assumptions:
  - Among rows that look alike, the chance of success follows a beta distribution.
breaks:
  - It needs a second output, which rows with a single try say nothing about.
claims: {convex: false, smooth: true}
fits:
  - {labels: successes, goal: beyond_mean, spread: overdispersed, rank: 1}
