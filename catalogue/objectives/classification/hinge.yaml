name: Hinge loss
aliases: [svm]
chapter: 9
origin: surrogate
derivation: Every wrong call costs 1.
surrogate: {of: the count of wrong calls, breaks: flat and discontinuous, pattern: margin relaxation, gives_up: probabilities}
targets: [binary]
formula: max(0, 1 - (2 * y - 1) * z)
predicts: {label: z > 0, probability: sigmoid(z)}
output: z is a score whose sign is the call. Labels are 0 and 1.
minimizer: the likeliest label, with no probability
assumptions:
  - Both kinds of mistake cost the same.
breaks:
  - Its best score is 1 or -1 whatever the odds, so it cannot be read as a probability.
claims: {convex: true, smooth: false}
fits:
  - {goal: label, rank: 3}
tempting:
  - {goal: probability}
