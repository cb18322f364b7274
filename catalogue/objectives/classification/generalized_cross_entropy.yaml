name: Generalized cross-entropy
aliases: [gce, generalized_ce]
source: Zhang and Sabuncu (2018)
origin: heuristic
derivation: The log is replaced by a power, which caps what any one example can cost.
targets: [multiclass, binary]
formula: -expm1(q * pick(log_softmax(z), y)) / q
params:
  q: {default: 0.7, above: 0, max: 1, about: "Near 0 it is cross-entropy; at 1 it is most tolerant of wrong labels and slowest to learn."}
predicts: {probability: softmax(z)}
variants:
  binary:
    formula: -expm1(q * log_sigmoid((2 * y - 1) * z)) / q
    predicts: {probability: sigmoid(z)}
output: z holds logits.
minimizer: the likeliest class, with overconfident probabilities
assumptions:
  - For each input, the right label is still the commonest one.
breaks:
  - It gives up on hard examples along with mislabeled ones.
claims: {convex: false, smooth: true}
fits:
  - {labels: some_wrong, goal: [label, order], rank: 3}
