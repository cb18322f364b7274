name: Negative binomial likelihood
aliases: [negbin, nb2]
source: statsmodels, NegativeBinomial (NB2)
origin: likelihood
derivation: A Poisson count whose rate itself varies among similar rows is negative binomial.
targets: [count]
outputs: {z: [], dispersion: []}
formula: |
  size = 1 / (softplus(dispersion) + 0.001)
  odds = z - log(size)
  lgamma(size) - lgamma(y + size) + size * softplus(odds) + y * softplus(-odds)
constant: lgamma(y + 1)
# The tail is an incomplete beta function. Its smaller side is integrated in log-odds, from `odds` outward.
log_sf: |
  least = max(ceil(y), 1)
  side = where(log(least) > z, -1, 1)
  slope = side * (size * sigmoid(odds) - least * sigmoid(-odds))
  stretch = 1 / (slope + (1 - side) / 2 + exp((log(least + size) - softplus(odds) - softplus(-odds)) / 2))
  place = 0.24 * grid(38) - 2.8
  log_reach = place - exp(-place)
  out = odds + side * stretch * exp(log_reach)
  area = logsumexp(log_reach + softplus(-place) - least * softplus(-out) - size * softplus(out))
  smaller = area + log(0.24 * stretch) + lgamma(least + size) - lgamma(least) - lgamma(size)
  where(y > 0, where(side < 0, smaller, log1mexp(max(-smaller, 1e-7))), 0)
distribution:
  fewest: exp(z) - 8 * exp((z + softplus(odds)) / 2)
  most: exp(z) + 6 * exp((z + softplus(odds)) / 2) + 12 * exp(softplus(odds))
  log_step: log((y + size) / (y + 1)) + log_sigmoid(odds)
parts:
  log_grain: log(0.5)
  log_average: z
  log_sd: (z + softplus(odds)) / 2
predicts: {distribution: exp(z), mean: exp(z)}
output: z is the log of the mean. The variance is mean + mean**2 * (softplus(dispersion) + 0.001).
traits: [log_link, count_likelihood]
minimizer: the mean, and the extra variance if the counts are negative binomial
assumptions:
  - The variance is at least mean + mean**2 / 1000, so the spread is never below 3% of the mean. For large counts that are steadier, use `poisson` or a bell.
breaks:
  - It needs a second output, which is poorly determined where counts are small.
claims: {convex: false, smooth: true}
fits:
  - {goal: distribution, spread: overdispersed, rank: 1}
  - {goal: mean, rank: 2}
