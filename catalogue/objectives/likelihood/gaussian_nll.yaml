name: Gaussian likelihood with a learned spread
aliases: [gaussian, normal_nll, heteroscedastic]
chapter: 4
origin: likelihood
derivation: The outcome is Gaussian, and the model predicts both its center and its width.
targets: [numeric]
outputs: {z: [], log_scale: []}
formula: |
  u = times(y - z, exp(-log_scale))
  u**2 / 2 + log_scale
constant: log(2 * pi) / 2
log_sf: log_ndtr(-u)
log_cdf: log_ndtr(u)
distribution: {log_mgf: rate * z + (rate * exp(log_scale))**2 / 2}
parts:
  average: z
  log_sd: log_scale
predicts: {distribution: z, mean: z, median: z, mode: z, quantile: z + exp(log_scale) * ndtri(level)}
output: z is the mean and log_scale the log of the standard deviation.
traits: [gaussian_spread, bell_shaped]
minimizer: the mean and the standard deviation
assumptions:
  - Among rows that look alike, outcomes follow a bell curve.
breaks:
  - On a row that it can fit exactly, the spread shrinks to zero and the loss falls without limit.
  - Early in training it can explain hard rows as noise and stop learning their mean.
claims: {convex: false, smooth: true}
fits:
  - {goal: distribution, spread: varying, target: [real, positive, nonnegative, count], rank: 1}
  - {target: real, goal: mean, rank: 5}
tempting:
  - {target: real, goal: mode}
  - {target: [real, count], goal: distribution, spread: [several_peaks, overdispersed], labels: exact}
