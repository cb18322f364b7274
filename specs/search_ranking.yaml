version: 1
problem: The first few results of a search, from graded judgments.
answers:
  target: ranking
  labels: grades
  goal: top
design:
  loss: lambdarank
  params: {}
  formula: |-
    gain = 2**y - 1
    discount = 1 / log2(1 + rank(where(mask, z, -inf)))
    ideal = max(sum(gain / log2(1 + rank(y))), 1e-10)
    swing = abs((gain - others(gain)) * (discount - others(discount))) / ideal
    pairs = (y > others(y)) & mask & others(mask)
    sum(sum(where(pairs, swing * softplus(others(z) - z), 0)))
  outputs:
    z: [K]
  predict: z
  origin: heuristic/design choice
  minimizer: an order with high NDCG, though no one objective is being minimized
  output: z holds one score for each item.
  decision: Sort each list by score, highest first.
  assumptions:
    - An item's gain is 2**grade - 1, and attention falls with the log of its position.
  breaks:
    - The pair weights change at every re-sort, so the loss value is no measure of progress. Track NDCG.
    - When grades are uncertain, its best scores do not always give the best order.
    - Its gradient is right, but it has a kink (a corner, where the slope jumps) and is not convex.
  steps:
    - '1. What are you predicting? An order of items (target: ranking). A grade for each item (labels:
      grades).'
    - '2. What makes a prediction good? Get the first few places right (goal: top).'
    - 3. Is there a natural probability model? No likelihood alone gives this loss.
    - 4. If not, what does a mistake cost? Sort each list by score, highest first. The cost is the NDCG
      that the order loses.
    - '5. Can that be trained on? No: NDCG is flat and combinatorial.'
    - '6. What stands in for it? Metric-aware gradients: each pull is scaled by what it would do to the
      metric. It gives up having one fixed objective. Measured against the true cost: when grades are
      uncertain, its best scores do not always give the best order.'
    - '7. What does the loss mean? It recovers an order with high NDCG, though no one objective is being
      minimized. Its origin: heuristic/design choice.'
    - '8. Does it survive the edge cases? See the checklist. Known limits: minimizer, gradient.'
    - '9. Does it already exist, and does it work on your data? It exists: loss-functions-lab, chapter
      13. `recipe validate` tries it on your data.'
  alternatives:
    - loss: listwise_softmax
      fits: true
      reason: It also fits, but is the less usual choice here. It does not know how many places anyone
        looks at.
    - loss: approx_ndcg
      fits: true
      reason: It also fits, but when grades are uncertain, its best scores do not always give the best
        order.
    - loss: ranknet
      fits: true
      reason: It also fits, but when grades are uncertain, its best scores do not always give the best
        order.
  checklist:
    - check: minimizer
      expects: Training arrives at the best top of the list.
    - check: gradient
      expects: The gradient is the value's slope, and is not zero almost everywhere.
    - check: perfect
      expects: No wrong prediction scores better than a right one.
    - check: confidently_wrong
      expects: A worse miss costs more, and no clip kills its gradient.
    - check: outlier
      expects: If extremes are mistakes, one wild label has a bounded effect.
    - check: imbalance
      expects: Probabilities and decisions hold with a class at 1:10,000.
    - check: label_noise
      expects: If labels are noisy, the flips are corrected or their pull fades.
    - check: extreme_logits
      expects: It is finite and accurate out to ±10,000, in float32 and float64.
    - check: degenerate
      expects: Zeros, ties and empty sets give finite values and right gradients.
  fingerprint: v2-df7c9ced3b-44136fa355-a3c64f557e
