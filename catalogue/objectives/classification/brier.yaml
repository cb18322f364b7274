name: Brier score
chapter: 8
origin: decision
derivation: The squared distance from the forecast to what happened is smallest, on average, for honest probabilities.
targets: [multiclass, binary, ordinal]
formula: sum((softmax(z) - (index(z) == y))**2)
predicts: {probability: softmax(z)}
variants:
  binary:
    formula: 2 * sigmoid((1 - 2 * y) * z)**2
    predicts: {probability: sigmoid(z)}
output: z holds logits. The sum runs over all classes, so two classes give twice the usual binary score.
minimizer: the probability of each class
assumptions:
  - An error of 0.01 in a probability matters as much at 0.5 as at 0.001.
breaks:
  - A confidently wrong prediction gets almost no gradient, so it recovers slowly.
claims: {convex: false, smooth: true}
fits:
  - {target: [binary, multiclass], goal: [probability, cost], rank: 2}
