name: Weibull likelihood
aliases: [weibull_aft]
source: scipy.stats.weibull_min
origin: likelihood
derivation: The risk of ending rises or falls as a power of age, and features speed the clock up or slow it down.
targets: [above_zero]
outputs: {z: [], log_shape: []}
formula: |
  u = times(log(y) - z, exp(log_shape))
  exp(u) - u - log_shape
constant: log(y)
log_sf: -exp(u)
log_cdf: where(u < -15, u, log1mexp(exp(clip(u, -15, 5))))
parts:
  log_zero: "-1e30"
  log_width: -log_shape
  log_average: z + lgamma(1 + exp(-log_shape))
  # For a narrow one the difference of lgammas is lost in float32, so its series is taken.
  log_sd: |
    width = exp(-log_shape)
    second = lgamma(1 + 2 * width)
    wide = log1mexp(max(second - 2 * lgamma(1 + width), 1e-4))
    z + (second + where(width < 0.03, log(pi**2 / 6) - 2 * log_shape - width * (1.46153 - 0.41 * width), wide)) / 2
predicts:
  distribution: exp(z + log(log(2)) * exp(-log_shape))
  median: exp(z + log(log(2)) * exp(-log_shape))
  mean: exp(z + lgamma(1 + exp(-log_shape)))
  quantile: exp(z + log(-log1p(-level)) * exp(-log_shape))
output: z is the log of the Weibull scale and log_shape the log of its shape.
minimizer: the Weibull distribution closest to the outcomes
assumptions:
  - The risk only rises with age, or only falls.
breaks:
  - A label far above the prediction costs exponentially, so start with a large scale.
claims: {convex: false, smooth: true}
fits:
  - {goal: distribution, spread: wear_out, errors: [units, percent], rank: 1}
