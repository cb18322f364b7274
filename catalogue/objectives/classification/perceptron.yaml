name: Perceptron loss
source: optax, perceptron_loss
origin: heuristic
derivation: Only wrong calls are charged, by how far they lie on the wrong side.
targets: [binary]
formula: max(0, (1 - 2 * y) * z)
predicts: {label: z > 0}
output: z is a score whose sign is the call. Labels are 0 and 1.
minimizer: a score of zero, which makes no call
assumptions:
  - The classes can be told apart perfectly.
breaks:
  - Predicting zero everywhere has no loss at all.
claims: {convex: true, smooth: false}
tempting:
  - {goal: label, labels: exact}
