name: Cox partial likelihood
aliases: [cox_ph, proportional_hazards]
source: Cox (1972), with Breslow's handling of ties
origin: likelihood
derivation: At each event, it scores the chance that this subject, of all those still at risk, was the one.
targets: [duration]
formula: |
  count = event
  event * (batch_logsumexp_upto(z, -y) - z)
parts:
  given_entry: |
    count = event * (y > cutoff)
    at_risk = (batch_others(y) >= y) & (batch_others(cutoff) < y)
    where(count, logsumexp(where(at_risk, batch_others(z), -1e30)) - z, 0)
predicts: {order: -z}
output: z is the log of the relative hazard, so a higher z ends sooner.
traits: [sets_its_noise, no_units]
minimizer: log hazard ratios, up to a shift
assumptions:
  - One subject's hazard is a fixed multiple of another's at all times.
  - Why a subject left the study says nothing about its risk.
breaks:
  - It gives an order, not a time. A time needs the baseline hazard as well.
  - Subjects are compared within a batch, so small batches are noisy. Many tied times shrink the ratios.
  - With `truncated`, a subject is at risk from just after its `cutoff`. That takes a table of all pairs, so keep batches to some thousands of rows. Trees take at most 10,000. For more, use `weibull+truncated+right_censored`.
claims: {convex: true, smooth: true}
fits:
  - {goal: order, labels: [exact, lower_bound], rank: 1}
tempting:
  - {goal: [mean, median], labels: lower_bound}
  - {goal: order, labels: truncated}
