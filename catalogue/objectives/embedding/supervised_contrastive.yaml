name: Supervised contrastive loss
aliases: [supcon]
source: Khosla et al. (2020)
origin: hybrid
derivation: InfoNCE's likelihood is averaged, by design, over every other item of the same class in the batch.
targets: [embedding]
formula: |
  similarity = batch_dots(unit(z), unit(z)) / temperature
  other = index(similarity) != batch_index(z)
  matches = other & (y == batch_others(y))
  count = sum(matches) > 0
  -sum(where(matches, log_softmax(where(other, similarity, -1e30)), 0)) / max(sum(matches), 1)
params:
  temperature: {default: 0.1, above: 0, about: "Lower values dwell on the hardest non-matches."}
predicts: {similarity: unit(z)}
output: z is the item's vector and y its class.
minimizer: one direction for each class, as far apart as they can be
assumptions:
  - Each batch holds at least two items of most of its classes.
breaks:
  - It erases the differences within a class.
claims: {convex: false, smooth: true}
fits:
  - {labels: classes, goal: similarity, rank: 1}
