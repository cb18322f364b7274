name: Discrete hazard likelihood
aliases: [discrete_hazard_nll, logistic_hazard]
source: Gensheimer and Narasimhan (2019), a discrete-time survival model
origin: likelihood
derivation: In each period that a subject reaches, it either ends or goes on. A survivor counts for the periods that it got through.
targets: [duration]
formula: |
  period = index(z) + 1
  ended = (period == ceil(y)) * event
  sum((period <= ceil(y)) * (softplus(z) - ended * z))
density: -sum((period <= ceil(y)) * (softplus(z) - (period == ceil(y)) * z))
parts:
  given_entry: |
    watched = (period <= ceil(y)) & (period - cutoff > 0.99)
    sum(watched * (softplus(z) - (period == ceil(y)) * event * z))
distribution:
  values: index(append(z, 0)) + 1
  run: 1 + 0 * index(append(z, 0))
  chances: diff(append(-expm1(cumsum(log_sigmoid(-z))), 1))
predicts:
  distribution: -expm1(cumsum(log_sigmoid(-z)))
  median: 1 + sum(cumsum(log_sigmoid(-z)) > log(0.5))
  quantile: 1 + sum(cumsum(log_sigmoid(-z)) > log1p(-level))
  mean: 1 + sum(exp(cumsum(log_sigmoid(-z))))
output: z has one entry for each period, the log-odds of ending in it if still going. Use enough periods to cover the lifetimes in your data. A predicted time one past the last means later than that. A predicted distribution is the chance of having ended by each period, which is one minus the survival curve.
minimizer: the chance of ending in each period if still going, and so the chance of having ended by each
assumptions:
  - Time is counted in periods, so y = 3 is the third. A survivor's y is the last period that it completed.
  - Why a subject left the study says nothing about its risk.
breaks:
  - It knows nothing beyond the last period, so a mean or quantile that lies past it is cut short.
  - With `truncated`, a subject counts in each whole period after its `cutoff`.
claims: {convex: true, smooth: true}
fits:
  - {labels: lower_bound, goal: read_off, spread: no_shape, rank: 1}
  - {goal: distribution, spread: no_shape, rank: 1}
