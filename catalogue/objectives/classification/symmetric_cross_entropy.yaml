name: Symmetric cross-entropy
aliases: [sce, symmetric_ce]
source: Wang et al. (2019)
origin: heuristic
derivation: A little cross-entropy, to keep learning, is added to a bounded reverse term, with log 0 taken as -4.
targets: [multiclass]
formula: |
  surprise = -pick(log_softmax(z), y)
  alpha * surprise - 4 * beta * expm1(-surprise)
params:
  alpha: {default: 0.1, min: 0, about: "The weight of plain cross-entropy."}
  beta: {default: 1, min: 0, about: "The weight of the bounded term."}
predicts: {probability: softmax(z)}
output: z holds one logit for each class.
minimizer: the likeliest class, with overconfident probabilities
assumptions:
  - For each input, the right label is still the commonest one.
breaks:
  - It has two weights to tune, and wrong labels still pull a little.
claims: {convex: false, smooth: true}
fits:
  - {labels: some_wrong, goal: label, rank: 4}
