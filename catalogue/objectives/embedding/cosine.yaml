name: Cosine similarity regression
aliases: [cosine_mse]
source: sentence-transformers, CosineSimilarityLoss
origin: heuristic
derivation: The cosine of each pair is fitted to its score by squared error.
targets: [embedding]
outputs: {left: [D], right: [D]}
formula: (sum(unit(left) * unit(right)) - y)**2
predicts: {similarity: unit(left)}
output: The two outputs are the pair's vectors. y is their similarity, from 0 to 1.
minimizer: vectors whose cosine is the pair's mean score
assumptions:
  - The scores run from unrelated to identical, and mean the same from pair to pair.
breaks:
  - If every pair is a match, mapping everything to one vector is a perfect fit.
claims: {convex: false, smooth: true}
fits:
  - {labels: [scores, pairs], goal: similarity, rank: 2}
tempting:
  - {labels: matches, because: "With only matching pairs, mapping everything to one vector is a perfect fit."}
