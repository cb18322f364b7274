name: Hurdle likelihood
aliases: [two_part]
source: Mullahy (1986), for counts
origin: likelihood
derivation: One part decides whether the outcome is zero, and another how large it is if not.
targets: [count, nonnegative]
outputs: {z: [], zero_logit: []}
formula: |
  above_zero = where(z < -15, z, log1mexp(exp(clip(z, -15, 5))))
  where(y == 0, softplus(-zero_logit), softplus(zero_logit) + exp(z) - y * z + above_zero)
constant: lgamma(y + 1)
predicts:
  distribution: exp(z - above_zero - softplus(zero_logit))
variants:
  nonnegative:
    outputs: {z: [], log_scale: [], zero_logit: []}
    formula: |
      u = times(log(where(y > 0, y, 1)) - z, exp(-log_scale))
      where(y == 0, softplus(-zero_logit), softplus(zero_logit) + u**2 / 2 + log_scale)
    constant: where(y > 0, log(where(y > 0, y, 1)) + log(2 * pi) / 2, 0)
    predicts:
      distribution: sigmoid(-zero_logit) * exp(z + exp(2 * log_scale) / 2)
      mean: sigmoid(-zero_logit) * exp(z + exp(2 * log_scale) / 2)
      quantile: |
        beyond = (1 - level) * (1 + exp(min(zero_logit, 30)))
        where(beyond < 1, exp(z - exp(log_scale) * ndtri(min(beyond, 0.999999))), 0)
    distribution:
      zero_share: sigmoid(zero_logit)
      above_zero: exp(z + exp(log_scale) * ndtri(level))
    parts:
      log_zero: log_sigmoid(zero_logit)
      log_not_zero: log_sigmoid(-zero_logit)
      log_width: log_scale
      log_average: z + exp(2 * log_scale) / 2 + log_sigmoid(-zero_logit)
      log_sd: |
        variance = exp(2 * log_scale)
        log_excess = where(log_scale < -9, 2 * log_scale, variance + log1mexp(max(variance, 1e-9)))
        z + (variance + log_sigmoid(-zero_logit) + logaddexp(log_excess, log_sigmoid(zero_logit))) / 2
    log_sf: where(y > 0, log_sigmoid(-zero_logit) + log_ndtr(-u), 0)
    log_cdf: where(y > 0, logaddexp(log_sigmoid(zero_logit), log_sigmoid(-zero_logit) + log_ndtr(u)), log_sigmoid(zero_logit))
output: zero_logit is the log-odds of a zero, and z the log size of what is not zero.
minimizer: the chance of a zero, and the distribution of the rest
assumptions:
  - Counts above zero follow a Poisson shape; amounts above zero are log-normal.
breaks:
  - All zeros are put down to one cause, even those that a low rate would explain.
claims: {convex: null, smooth: true}
fits:
  - {target: nonnegative, goal: distribution, spread: extra_zeros, rank: 1}
  - {target: count, goal: distribution, spread: steady_with_zeros, rank: 3}
