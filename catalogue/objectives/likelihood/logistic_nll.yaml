name: Logistic-noise likelihood
source: scipy.stats.logistic
origin: likelihood
derivation: The outcome follows a logistic distribution, a bell curve with somewhat wider tails.
targets: [real]
outputs: {z: [], log_scale: []}
formula: |
  u = times(y - z, exp(-log_scale))
  softplus(u) + softplus(-u) + log_scale
constant: "0"
log_sf: log_sigmoid(-u)
log_cdf: log_sigmoid(u)
distribution:
  log_mgf: |
    angle = max(pi * abs(rate) * exp(log_scale), 1e-30)
    rate * z + where(angle < pi, log(angle / sin(min(angle, 3.141))), inf)
parts:
  average: z
  log_sd: log_scale + log(pi / sqrt(3))
  log_width: log_scale
predicts: {distribution: z, mean: z, median: z, mode: z, quantile: z + exp(log_scale) * logit(level)}
output: z is the center and log_scale the log of the width.
minimizer: the center and the width
assumptions:
  - The noise is symmetric, with tails that fall exponentially.
breaks:
  - On a row that it can fit exactly, the width shrinks to zero and the loss falls without limit.
claims: {convex: false, smooth: true}
fits:
  - {goal: distribution, spread: long_tails, rank: 1}
