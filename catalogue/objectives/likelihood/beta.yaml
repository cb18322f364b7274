name: Beta likelihood
aliases: [beta_regression]
source: statsmodels, BetaModel
origin: likelihood
derivation: A share strictly between 0 and 1 follows a beta distribution with a predicted mean and precision.
targets: [fraction]
outputs: {z: [], precision: []}
# lgamma(a) is written as lgamma(a + 1) - log(a), which stays finite as a underflows.
formula: |
  share = clip(y, 2**-20, 1 - 2**-20)
  total = softplus(precision) + 0.001
  a = total * sigmoid(z)
  b = total * sigmoid(-z)
  log_beta = lgamma(a + 1) + lgamma(b + 1) - lgamma(total) - 2 * log(total) + softplus(z) + softplus(-z)
  log_beta - (a - 1) * log(share) - (b - 1) * log1p(-share)
constant: "0"
# Its values are listed in log-odds, closest together at the peak.
distribution:
  values: sigmoid(z + sqrt(1 / a + 1 / b) * sinh((grid(800) - 399.5) * 0.01))
  cell: |
    place = (grid(800) - 399.5) * 0.01
    odds = z + sqrt(1 / a + 1 / b) * sinh(place)
    0.01 * sqrt(1 / a + 1 / b) * cosh(place) * sigmoid(odds) * sigmoid(-odds)
  candidates: sigmoid(z + sqrt(1 / a + 1 / b) * sinh((grid(41) - 20) * 0.2))
  chances: |
    place = (grid(800) - 399.5) * 0.01
    odds = z + sqrt(1 / a + 1 / b) * sinh(place)
    softmax(log(cosh(place)) - a * softplus(-odds) - b * softplus(odds))
parts:
  log_grain: log(1e-5)
  log_average: log_sigmoid(z)
  log_sd: -(softplus(z) + softplus(-z) + log1p(total)) / 2
predicts:
  distribution: sigmoid(z)
  mean: sigmoid(z)
  quantile: |
    place = (grid(800) - 399.5) * 0.01
    odds = z + sqrt(1 / a + 1 / b) * sinh(place)
    chances = softmax(log(cosh(place)) - a * softplus(-odds) - b * softplus(odds))
    filled = clip((level - cumsum(chances)) / max(chances, 1e-30) + 1, 0, 1)
    sigmoid(z + sqrt(1 / a + 1 / b) * sinh((sum(filled) - 400) * 0.01))
output: sigmoid(z) is the mean, and softplus(precision) + 0.001 the sum of the two shape parameters.
minimizer: the beta distribution closest to the outcomes
assumptions:
  - No share is exactly 0 or 1.
breaks:
  - An exact 0 or 1 is moved in by about 1e-6 to stay finite, and then pulls on the fit far too hard.
claims: {convex: false, smooth: true}
fits:
  - {goal: distribution, spread: bounded, rank: 1}
tempting:
  - {goal: mean, labels: exact, because: "It cannot take a share of exactly 0 or 1, and its mean is biased when the shape is not a beta."}
