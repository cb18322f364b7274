name: Triplet loss
chapter: 14
origin: heuristic
derivation: A match must be closer than a non-match by a margin. The geometry itself is the aim.
targets: [embedding]
outputs: {anchor: [D], positive: [D], negative: [D]}
formula: max(0, norm(anchor - positive) - norm(anchor - negative) + margin)
params:
  margin: {default: 1, above: 0, about: "How much closer the match must be."}
predicts: {similarity: anchor}
output: The three outputs are the vectors of an item, its match and a non-match. Distances are not squared.
minimizer: a geometry in which matches are closer than non-matches
assumptions:
  - Euclidean distance is what you will search by.
breaks:
  - Most random triplets soon cost nothing, so hard ones must be mined.
  - If all vectors collapse to one point, the loss stays at the margin with no gradient.
claims: {convex: false, smooth: false}
fits:
  - {labels: triplets, goal: similarity, rank: 1}
