name: Log-normal likelihood
aliases: [log_normal, lognormal_nll]
source: scipy.stats.lognorm
origin: likelihood
derivation: Many small factors multiply, so the log of the outcome is Gaussian.
targets: [above_zero]
outputs: {z: [], log_scale: []}
formula: |
  u = times(log(y) - z, exp(-log_scale))
  u**2 / 2 + log_scale
constant: log(y) + log(2 * pi) / 2
log_sf: log_ndtr(-u)
log_cdf: log_ndtr(u)
parts:
  log_zero: "-1e30"
  log_width: log_scale
  log_average: z + exp(2 * log_scale) / 2
  log_sd: |
    variance = exp(2 * log_scale)
    log_excess = where(log_scale < -9, 2 * log_scale, variance + log1mexp(max(variance, 1e-9)))
    z + (variance + log_excess) / 2
predicts:
  distribution: exp(z)
  median: exp(z)
  ratio: exp(z)
  mean: exp(z + exp(2 * log_scale) / 2)
  quantile: exp(z + exp(log_scale) * ndtri(level))
output: z and log_scale are the mean and the log standard deviation of log(y).
traits: [bell_shaped]
minimizer: the center and spread of the log of the outcome
assumptions:
  - Among rows that look alike, the log of the outcome follows a bell curve.
breaks:
  - Its mean leans on the tail's shape, and is biased if that shape is wrong.
claims: {convex: false, smooth: true}
fits:
  - {goal: distribution, spread: skewed, errors: [units, percent], rank: 1}
