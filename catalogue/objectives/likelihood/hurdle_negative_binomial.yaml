name: Hurdle negative binomial likelihood
aliases: [hurdle_negbin]
source: statsmodels, HurdleCountModel
origin: likelihood
derivation: One part decides whether the count is zero, and a negative binomial with its zero cut off how large it is if not.
targets: [count]
outputs: {z: [], dispersion: [], zero_logit: []}
uses: [negative_binomial]
formula: |
  size = negative_binomial_size()
  odds = negative_binomial_odds()
  above_zero = where(odds < -25, z, log1mexp(size * softplus(max(odds, -25))))
  where(y == 0, softplus(-zero_logit), softplus(zero_logit) + negative_binomial() + above_zero)
constant: lgamma(y + 1)
predicts:
  distribution: exp(z - above_zero - softplus(zero_logit))
  mean: exp(z - above_zero - softplus(zero_logit))
output: zero_logit is the log-odds of a zero. z and dispersion are those of `negative_binomial`, before its zero is cut off.
minimizer: the chance of a zero, and the distribution of the other counts
assumptions:
  - Counts above zero follow a negative binomial shape. Zeros may be more common than it implies, or less.
breaks:
  - All zeros are put down to one cause, even those that a low rate would explain.
claims: {convex: false, smooth: true}
fits:
  - {goal: distribution, spread: extra_zeros, rank: 3}
