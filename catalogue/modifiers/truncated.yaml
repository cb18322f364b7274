name: Truncated from below
aliases: [late_entry, left_truncated]
source: Klein and Moeschberger (2003), survival analysis, on truncation
order: 4
derivation: Rows below the cutoff were never seen, so each likelihood is divided by the chance of being seen.
targets: [unbounded]
formula: loss() + log_sf(y=cutoff)
preferred: given_entry()
restates:
  least: cutoff
  nll: nll() + log_sf(y=cutoff)
  log_sf: log_sf() - log_sf(y=cutoff)
  # Only differences of this one are taken, and they are exact without the part below the cutoff.
  log_cdf: log_cdf() - log_sf(y=cutoff)
# One who was watched from the start has a cutoff of 0, which has no log.
variants:
  positive: &above_zero
    formula: loss() + log_sf(y=max(cutoff, 1e-30))
    restates:
      least: cutoff
      nll: nll() + log_sf(y=max(cutoff, 1e-30))
      log_sf: log_sf() - log_sf(y=max(cutoff, 1e-30))
      log_cdf: log_cdf() - log_sf(y=max(cutoff, 1e-30))
  duration: *above_zero
clashes:
  left_censored: A value known only as at most y lies from `cutoff` to y. Give it as that range, with `interval_censored`.
needs: [covers_target]
assumptions:
  - Every row above its `cutoff` was recorded, and none below it. A count at its `cutoff` was recorded too.
  - Unless a shape is assumed, a time or a chance needs some who were watched at every age, from 0 on.
breaks:
  - Below the lowest cutoff the data say nothing, so only an assumed shape speaks for that part.
fits:
  - {labels: truncated, goal: read_off, base: {labels: exact, goal: distribution, cost_shape: null}}
  - {labels: truncated, goal: [order, probability], base: {labels: exact}}
  - {labels: truncated, goal: order, base: {labels: exact, goal: distribution}, rank: 2}
