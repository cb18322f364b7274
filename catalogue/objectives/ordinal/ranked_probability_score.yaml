name: Ranked probability score
aliases: [rps, squared_emd]
source: Epstein (1969)
origin: decision
derivation: It adds up the Brier score of "is it at most this grade?" over the grades, so near misses cost less.
targets: [ordinal]
formula: sum((cumsum(softmax(z)) - (index(z) >= y))**2)
label: []
predicts: {probability: softmax(z)}
output: z holds one logit for each grade.
minimizer: the probability of each grade
assumptions:
  - Each boundary between grades matters equally.
breaks:
  - It needs an output for each grade, and a confidently wrong prediction gets almost no gradient.
claims: {convex: false, smooth: true}
fits:
  - {goal: [probability, median, mean], rank: 2}
