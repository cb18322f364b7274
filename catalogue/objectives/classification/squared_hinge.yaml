name: Squared hinge loss
source: scikit-learn, LinearSVC
origin: surrogate
derivation: Every wrong call costs 1.
surrogate: {of: the count of wrong calls, breaks: flat and discontinuous, pattern: margin relaxation, gives_up: accurate probabilities near 0 and 1}
targets: [binary]
formula: max(0, 1 - (2 * y - 1) * z)**2
predicts: {probability: "clip((z + 1) / 2, 0, 1)"}
output: z is a score whose sign is the call. Labels are 0 and 1.
minimizer: twice the probability of a yes, less 1
assumptions:
  - The labels are clean.
breaks:
  - A wrong label pulls harder the more confident the model is.
claims: {convex: true, smooth: true}
fits:
  - {goal: label, rank: 5}
