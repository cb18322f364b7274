name: Squared error
aliases: [mse, l2, least_squares]
chapter: 4
origin: likelihood
derivation: Gaussian noise of constant width makes the negative log-likelihood a squared error.
targets: [numeric, angle, categorical, box, point_set]
formula: (y - z)**2
predicts: {mean: z}
variants:
  binary: {predicts: {probability: z}}
  box: {formula: mean(loss())}
  point_set: {formula: mean(sum(loss()))}
traits: [mean_deviance, gaussian_mean, deviance]
minimizer: the mean
assumptions:
  - A miss of a given size matters equally whether the value is small or large.
  - The noise has a finite variance. It need not be Gaussian for the mean to come out right.
breaks:
  - The largest labels that it is given pull the hardest, so a few of them can decide the fit.
claims: {convex: true, smooth: true}
fits:
  - {target: [real, positive], goal: mean, rank: 1}
  - {target: [nonnegative, count, fraction, duration], goal: mean, rank: 4}
tempting:
  - {goal: [direction, effect]}
  - {cost_shape: [worst_case, worst_share, wrong_sign]}
  - {target: numeric, goal: [median, quantile, ratio, mode, distribution, interval]}
  - {target: unbounded, goal: mean, extremes: errors}
  - {target: [angle, multiclass, box, point_set]}
  - {target: ordinal, goal: probability}
