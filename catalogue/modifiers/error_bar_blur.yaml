name: Blurred by error bars
aliases: [deconvolved]
order: 5
derivation: A label is the true value plus a Gaussian error of known size, so its likelihood is averaged over the true values that could have given it.
targets: [real, above_zero, nonnegative]
# The average runs over where both the error and the distribution have mass, or else where the error has.
# A width far below the error bar is held up, as the label cannot show it and float32 cannot resolve it.
formula: |
  bar = sqrt(max(label_variance, 1e-30))
  least = log(bar) - 5
  spread = exp(clip(log_width(), least, log(bar) + 2))
  gap = z - y
  high = min(6 * bar, max(gap + 14 * spread, 8 * spread - 6 * bar))
  low = max(-6 * bar, min(gap - 14 * spread, high - 8 * spread))
  errors = low + (high - low) * (grid(24) + 0.5) / 24
  blurred = logsumexp(-nll(y=errors, z=gap, log_scale=max(log_scale, least)) - (errors / bar)**2 / 2)
  where(label_variance > 0, -blurred - log((high - low) / bar / 24 / sqrt(2 * pi)), nll())
variants:
  # Its steps are even in the log below one error bar, and even in the value above that. For a label far out
  # in the tail they reach further down, as it is more likely to be a large error.
  positive: &above_zero
    formula: |
      bar = sqrt(label_variance + (y / 3000)**2 + 1e-30)
      bars = y / bar
      spread = exp(min(relu(log_width() + 5) - 5, 3))
      center = where(bars - 6 > 0, z - log(bar), relu(z - log(bar) + 20) - 20)
      least = log(max(bars - 6, 1e-20))
      top = min(log(relu(bars) + 6), max(center + 6 * spread, least + 4 * spread))
      surprise = nll(y=max(bars, 1), z=center, log_scale=relu(log_scale + 5) - 5, log_shape=5 - relu(5 - log_shape))
      lowest = log(max(bars - 6 - 14 * min(relu(surprise - 12) / 14, 1), 1e-20))
      bottom = max(lowest, min(center - 12 * spread, top - 4 * spread))
      low = exp(bottom) + log1mexp(exp(bottom))
      high = exp(top) + log1mexp(exp(top))
      steps = low + (high - low) * (grid(24) + 0.5) / 24
      sizes = softplus(steps)
      of_truth = nll(y=sizes, z=center, log_scale=relu(log_scale + 5) - 5, log_shape=5 - relu(5 - log_shape))
      blurred = logsumexp(steps - sizes - of_truth - (bars - sizes)**2 / 2) + log((high - low) / 24)
      or_zero = logaddexp(blurred, log_zero() - bars**2 / 2)
      where(label_variance > 0, log(bar * sqrt(2 * pi)) - or_zero, nll(y=where(label_variance > 0, 1, y)))
  duration: *above_zero
  nonnegative: *above_zero
clashes:
  log_target: The error bar is in the units of y, and the spread in those of its log.
  error_bar_weights: Both allow for the error bars, so they would count twice.
assumptions:
  - "`label_variance` is the square of the error bar, and may be 0. Its size says nothing about the true value."
  - The error is Gaussian, and is added to the true value. Keep a label that it took below zero as it was measured.
breaks:
  - Where error bars are far wider than the true spread, that spread is poorly determined.
fits:
  - {labels: error_bar, goal: beyond_mean, base: {labels: exact, goal: distribution, cost_shape: null}, rank: 3}
