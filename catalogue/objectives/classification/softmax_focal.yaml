name: Focal loss over several classes
aliases: [categorical_focal]
source: Keras, CategoricalFocalCrossentropy
origin: heuristic
derivation: Cross-entropy is scaled down on examples whose true class already has a high probability.
targets: [multiclass]
formula: |
  surprise = -pick(log_softmax(z), y)
  max(-expm1(-surprise), 1e-30)**gamma * surprise
params:
  gamma: {default: 2, min: 0, about: "How strongly easy examples are discounted. 0 is cross-entropy."}
predicts: {probability: softmax(z)}
output: z holds one logit for each class, but softmax(z) is not a probability.
minimizer: class probabilities flattened toward each other, in the right order
assumptions:
  - Only the top class matters, and the labels are clean.
breaks:
  - Its scores are underconfident, and it gives wrong labels the most weight.
claims: {convex: false, smooth: true}
fits:
  - {goal: label, rank: 6}
tempting:
  - {goal: probability, labels: exact}
  - {labels: some_wrong}
