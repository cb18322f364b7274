name: Weights for down-sampling
source: Horvitz and Thompson (1952), inverse-probability weights
order: 8
reweights: true
derivation: Each zero that was kept stands for 1 / keep_rate of them.
targets: [binary, count, nonnegative]
formula: where(y == 0, 1 / keep_rate, 1) * loss()
params:
  keep_rate: {default: 0.1, above: 0, max: 1, from: [keep_rate], about: "The share of noes or zeros that were kept."}
restates:
  lowest: where(y == 0, 1 / keep_rate, 1) * lowest()
needs: [separate_rows]
assumptions:
  - The zeros that were kept are a random sample, and all other rows were kept.
breaks:
  - Large weights make the gradient noisier than an offset would.
fits:
  - {labels: downsampled, target: binary, base: {labels: exact}, needs: [log_likelihood], rank: 1}
  - {labels: downsampled, target: binary, goal: [label, order], base: {labels: exact}, only: [generalized_cross_entropy], rank: 1}
  - {labels: downsampled, target: [count, nonnegative], goal: mean, base: {labels: exact}, needs: [mean_deviance]}
  - {labels: downsampled, target: [count, nonnegative], goal: [median, quantile, quantiles, interval, ratio, cost, expectile, samples, rmsle], base: {labels: exact}}
  - {labels: downsampled, target: nonnegative, goal: distribution, base: {labels: exact}}
  - {labels: downsampled, target: count, goal: distribution, base: {labels: exact}, needs: [count_likelihood]}
