name: Observed as a group's total
source: The likelihood of a sum of independent Gaussians, or of Poisson counts
order: 5
derivation: Only the total was seen, so it is compared with the sum of the members' predictions.
targets: [numeric]
outputs: {z: [K]}
label: []
formula: where(sum(mask) > 0, loss(z=sum(where(mask, z, 0))) / max(sum(mask), 1), 0)
variants:
  count:
    formula: where(sum(mask) > 0, loss(z=logsumexp(where(mask, z, -1e30))), 0)
    needs: [log_link, mean_deviance]
    drops: []
needs: [gaussian_mean]
drops: [identity_link, density, quantile]
clashes:
  mask: Here `mask` already marks the members of a group.
output: z holds one output for each member of a group, padded under `mask`.
assumptions:
  - Groups differ in who is in them, and belonging to a group has no effect of its own.
breaks:
  - Anything that varies only within groups, and never between them, cannot be learned.
fits:
  - {labels: group_total, goal: mean, base: {labels: exact}}
  - {target: count, labels: group_total, goal: beyond_mean, spread: steady, base: {labels: exact, goal: distribution, cost_shape: null}}
