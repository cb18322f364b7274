name: Margin softmax
aliases: [cosface, am_softmax]
source: Wang et al. (2018), CosFace
origin: hybrid
derivation: It is cross-entropy on cosines to learned class centers, with the true class handicapped by design.
targets: [embedding]
learned: {centers: [K, D]}
formula: |
  similarity = sum(others(unit(z)) * unit(centers))
  -pick(log_softmax((similarity - margin * (index(similarity) == y)) / temperature), y)
params:
  margin: {default: 0.35, min: 0, about: "How much closer, in cosine, an item must be to its own center."}
  temperature: {default: 0.05, above: 0, about: "The scale of the logits. 1/64 to 1/16 is usual."}
predicts: {similarity: unit(z)}
output: z is the item's vector and y its class. `centers` is learned with the model and can be dropped afterward.
minimizer: one direction for each class, with a gap between classes
assumptions:
  - The labels are clean, and a center for every class fits in memory.
breaks:
  - Memory and time grow with the number of classes.
claims: {convex: false, smooth: true}
fits:
  - {labels: classes, goal: similarity, rank: 2}
