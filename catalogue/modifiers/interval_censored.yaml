name: Censored in an interval
order: 5
derivation: A row that is only known to lie in a range contributes the probability of that range.
targets: [real, above_zero]
# The difference is taken in whichever tail is smaller. For a range too narrow for either, it is density times width.
formula: |
  span = where(width < inf, width, 1)
  below = log_cdf(y=y + span)
  above = log_sf()
  tail = min(below, above)
  gap = tail - where(below < above, log_cdf(), log_sf(y=y + span))
  narrow = nll(y=y + span / 2) - log(where(span > 0, span, 1))
  where(width < inf, where(gap > 0.01, -tail - log1mexp(max(gap, 0.01)), narrow), -above)
# After `truncated`, only the part of a range that lies above the cutoff was possible.
preferred: |
  start = max(y, least())
  span = relu(where(width < inf, width - (start - y), 1))
  below = log_cdf(y=start + span)
  above = log_sf(y=start)
  tail = min(below, above)
  gap = tail - where(below < above, log_cdf(y=start), log_sf(y=start + span))
  narrow = nll(y=start + span / 2) - log(where(span > 0, span, 1))
  where(width < inf, where(gap > 0.01, -tail - log1mexp(max(gap, 0.01)), narrow), -above)
# The lowest range may start at 0, which has no log.
variants:
  positive: {substitute: {y: "max(y, 1e-30)"}}
  duration: {substitute: {y: "max(y, 1e-30)"}}
needs: [covers_target]
assumptions:
  - The true value lies from y to y + `width`. A width of 0 marks an exact value, and one of inf a range with no end.
  - Where the ranges fall says nothing about the true value.
breaks:
  - With only two or three distinct ranges, the spread is poorly determined.
fits:
  - {labels: interval, goal: read_off, base: {labels: exact, goal: distribution, cost_shape: null}}
  - {labels: interval, goal: order, base: {labels: exact, goal: distribution}}
