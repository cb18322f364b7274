name: Cross-entropy
aliases: [ce, softmax_cross_entropy, categorical_cross_entropy, nll]
chapter: 6
origin: likelihood
derivation: The class is a categorical draw, whose log-probabilities the model predicts up to a shift.
targets: [multiclass, ordinal, multilabel]
formula: -pick(log_softmax(z), y)
predicts: {probability: softmax(z)}
variants:
  multilabel: {formula: -sum(y * log_softmax(z))}
output: z holds one logit for each class. Do not apply a softmax before the loss.
traits: [log_likelihood]
minimizer: the probability of each class, when exactly one is right
assumptions:
  - Exactly one class is right, and the classes are as common in training as they will be later.
breaks:
  - A wrong label that the model sees through pulls as hard as any example can.
  - Every wrong class is equally wrong to it.
claims: {convex: true, smooth: true}
fits:
  - {target: multiclass, goal: [probability, label, cost], rank: 1}
  - {target: multiclass, goal: balanced, rank: 4}
tempting:
  - {target: ordinal, because: "It ignores the order, so one grade off is as wrong as four. It needs far more data to learn the same thing."}
  - {target: multilabel, goal: probability}
