name: Discrete hazard likelihood with competing causes
aliases: [competing_risks]
source: Tutz and Schmid (2016), modeling discrete time-to-event data
origin: likelihood
derivation: In each period that a subject reaches, it ends from one of the causes or goes on.
targets: [duration]
outputs: {z: [T, K]}
size: 2
formula: |
  log_chances = log_softmax(append(z, 0))
  goes_on = pick(log_chances, length(z))
  period = index(goes_on) + 1
  last = pick(log_chances, where(event > 0, event - 1, length(z)))
  -sum(where(period < ceil(y), goes_on, 0) + where(period == ceil(y), last, 0))
density: sum(where(period < ceil(y), goes_on, 0) + where(period == ceil(y), goes_on + logsumexp(z), 0))
parts:
  given_entry: |
    watched = (period <= ceil(y)) & (period - cutoff > 0.99)
    ending = pick(log_chances, where(event > 0, event - 1, length(z)))
    -sum(where(watched, where(period < ceil(y), goes_on, ending), 0))
predicts:
  probability: cumsum(swap(exp(cumsum(goes_on) + z)))
  distribution: cumsum(swap(exp(cumsum(goes_on) + z)))
output: z has a row for each period and a column for each cause, the log-odds of that ending against going on. The prediction is each cause's chance of having come by each period, and their sum is that of any ending.
traits: [sets_its_noise]
minimizer: each cause's chance in each period, and so its cumulative incidence
assumptions:
  - Time is counted in periods. `event` is the cause, from 1, or 0 for a subject that has not ended.
  - Why a subject left the study says nothing about its risk.
breaks:
  - Use the prediction given here. One minus each cause's own survival curve overstates every risk.
  - With `truncated`, a subject counts in each whole period after its `cutoff`.
claims: {convex: true, smooth: true}
fits:
  - {labels: competing, goal: probability, rank: 1}
  - {labels: competing, goal: distribution, spread: no_shape, rank: 0}
