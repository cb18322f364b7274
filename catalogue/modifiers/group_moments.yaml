name: A distribution, from groups' totals
source: Gourieroux, Monfort and Trognon (1984), pseudo maximum likelihood
order: 5
origin: hybrid
per_member: true
derivation: Members' means add up, and so do their variances. A Gaussian score of the total recovers both whatever the shape, and the stated shape gives the rest.
targets: [numeric]
label: []
formula: |
  log_total_sd = logsumexp(where(mask, 2 * log_sd(), -1e30)) / 2
  off = times(y - sum(where(mask, average(), 0)), exp(-log_total_sd))
  where(sum(mask) > 0, off**2 / 2 + log_total_sd, 0)
# An amount's mean is kept as a log, which stays in range.
preferred: |
  log_total_sd = logsumexp(where(mask, 2 * log_sd(), -1e30)) / 2
  log_total = logsumexp(where(mask, log_average(), -1e30))
  off = times(y, exp(-log_total_sd)) - exp(log_total - log_total_sd)
  where(sum(mask) > 0, off**2 / 2 + log_total_sd, 0)
variants:
  # The same small variance is added to the miss and to the spread, or a total of 0 would have no lowest loss.
  count: &with_a_floor
    preferred: |
      log_total_sd = logaddexp(logsumexp(where(mask, 2 * log_sd(), -1e30)), 2 * log_grain()) / 2
      log_total = logsumexp(where(mask, log_average(), -1e30))
      off = times(y, exp(-log_total_sd)) - exp(log_total - log_total_sd)
      where(sum(mask) > 0, (off**2 + exp(2 * (log_grain() - log_total_sd))) / 2 + log_total_sd, 0)
  fraction: *with_a_floor
  # A total is 0 only if every member is. The others have the mean and variance of a total that is not.
  nonnegative:
    preferred: |
      if_zero = -sum(where(mask, log_zero(), 0))
      log_some = where(if_zero > 1e-5, log1mexp(max(if_zero, 1e-5)), logsumexp(where(mask, log_not_zero(), -1e30)))
      log_variance = logsumexp(where(mask, 2 * log_sd(), -1e30)) - log_some
      log_total = logsumexp(where(mask, log_average(), -1e30)) - log_some
      log_total_sd = (log_variance + log1mexp(max(log_variance + if_zero - 2 * log_total, 1e-4))) / 2
      off = times(y, exp(-log_total_sd)) - exp(log_total - log_total_sd)
      where((y > 0) & (sum(mask) > 0), off**2 / 2 + log_total_sd - log_some, if_zero)
    assumptions:
      - Given their features, the members of a group are independent. Anything that they share is taken for a wide spread.
      - Totals cannot confirm the shape. With `extra_zeros`, the share of zeros is learned from totals that are exactly zero, so many groups must be small enough for that.
drops: [gaussian_spread, count_probabilities, identity_link, log_link]
adds_traits: [on_totals]
clashes:
  mask: Here `mask` already marks the members of a group.
  log_target: A total is of the amounts, and not of their logs.
adds_to_output: A row is a group, with one y. Each output has an entry for each member, padded under `mask`, and so has the prediction.
assumptions:
  - Given their features, the members of a group are independent. Anything that they share is taken for a wide spread.
  - Totals cannot confirm the shape, so check it on some single values if you can.
breaks:
  - Anything that varies only within groups, and never between them, cannot be learned.
  - The spread is learned from how totals scatter, which takes many groups, and very many under a long tail.
fits:
  - {labels: group_total, goal: beyond_mean, spread: shaped, base: {labels: exact, goal: distribution, cost_shape: null}, rank: 2}
