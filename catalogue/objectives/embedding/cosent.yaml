name: CoSENT
source: sentence-transformers, CoSENTLoss
origin: surrogate
derivation: Every two pairs whose cosines are in the wrong order cost 1.
surrogate: {of: the rank correlation with the scores, breaks: flat and combinatorial, pattern: pairwise decomposition, gives_up: the meaning of any one cosine}
targets: [embedding]
outputs: {left: [D], right: [D]}
formula: |
  similarity = sum(unit(left) * unit(right)) / temperature
  behind = logsumexp(where(y > batch_others(y), batch_others(similarity) - similarity, -1e30))
  softplus(logsumexp(batch_others(behind)))
params:
  temperature: {default: 0.05, above: 0, about: "Lower values dwell on the worst-ordered pairs."}
predicts: {similarity: unit(left)}
output: The two outputs are the pair's vectors. y is their similarity score.
minimizer: vectors whose cosines are in the order of the scores
assumptions:
  - Each batch holds pairs with different scores.
breaks:
  - One mis-scored pair can dominate its batch.
claims: {convex: false, smooth: true}
fits:
  - {labels: scores, goal: similarity, rank: 1}
