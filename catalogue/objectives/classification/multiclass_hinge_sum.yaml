name: Multiclass hinge loss, all rivals
aliases: [weston_watkins, multi_margin]
source: Weston and Watkins (1999); torch, multi_margin_loss
origin: surrogate
derivation: Every wrong call costs 1.
surrogate: {of: the count of wrong calls, breaks: flat and discontinuous, pattern: margin relaxation, gives_up: "probabilities, and the right call when the top classes are close"}
targets: [multiclass]
formula: sum(where(index(z) == y, 0, max(0, 1 + z - pick(z, y))))
predicts: {label: argmax(z)}
output: z holds one score for each class.
minimizer: the likeliest class, if it is well ahead
assumptions:
  - For nearly every input, one class is clearly the likeliest.
breaks:
  - Where the top classes are close, its best scores can tie.
claims: {convex: true, smooth: false}
fits:
  - {goal: label, rank: 5}
