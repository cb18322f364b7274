name: Multiclass hinge loss, worst rival
aliases: [crammer_singer]
source: Crammer and Singer (2001); optax, multiclass_hinge_loss
origin: surrogate
derivation: Every wrong call costs 1.
surrogate: {of: the count of wrong calls, breaks: flat and discontinuous, pattern: margin relaxation, gives_up: "probabilities, and the right call when no class has a majority"}
targets: [multiclass]
formula: max(z + (index(z) != y)) - pick(z, y)
predicts: {label: argmax(z)}
output: z holds one score for each class.
minimizer: the likeliest class, if it has more than half the probability
assumptions:
  - For nearly every input, one class is likelier than all the others together.
breaks:
  - Where no class has a majority, its best scores are all equal.
claims: {convex: true, smooth: false}
fits:
  - {goal: label, rank: 4}
