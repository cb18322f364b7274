name: Exponential loss
aliases: [adaboost]
source: Friedman, Hastie and Tibshirani (2000), additive logistic regression
origin: surrogate
derivation: Every wrong call costs 1.
surrogate: {of: the count of wrong calls, breaks: flat and discontinuous, pattern: margin relaxation, gives_up: any tolerance for wrong labels}
targets: [binary]
formula: exp((1 - 2 * y) * z)
predicts: {probability: sigmoid(2 * z)}
output: z is half the log-odds.
minimizer: half the log-odds of a yes
assumptions:
  - The labels are clean.
breaks:
  - One wrong label can outweigh all the other examples together.
claims: {convex: true, smooth: true}
fits:
  - {goal: label, rank: 7}
