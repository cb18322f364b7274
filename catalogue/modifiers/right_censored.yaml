name: Censored from above
aliases: [censored, tobit]
source: Tobin (1958)
order: 5
derivation: A row that is only known to be at least y contributes the probability of y or more.
targets: [unbounded]
formula: where(event, loss(), -log_sf())
needs: [covers_target]
assumptions:
  - "`event` is 1 where y is exact and 0 where it is only a lower bound."
  - Given the features, where the bound falls says nothing about the true value.
breaks:
  - Beyond the highest bound, the answer rests on the assumed shape alone.
fits:
  - {labels: lower_bound, goal: read_off, base: {labels: exact, goal: distribution, cost_shape: null}, rank: 2}
  - {labels: lower_bound, goal: read_off, target: [real, above_zero, nonnegative], base: {labels: exact, goal: distribution, cost_shape: null}}
  # Counts are seldom as steady as a Poisson's, so for their quantiles a loss that assumes no shape comes first.
  - {labels: lower_bound, goal: [mean, distribution], base: {labels: exact, goal: distribution}}
  - {labels: lower_bound, goal: read_off, spread: varying, base: {labels: exact, goal: distribution, cost_shape: null}}
  - {labels: lower_bound, goal: order, spread: [skewed, wear_out, early_peak], base: {labels: exact, goal: distribution}, rank: 2}
