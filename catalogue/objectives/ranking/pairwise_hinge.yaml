name: Pairwise hinge loss
aliases: [ranksvm]
source: rax, pairwise_hinge_loss
origin: surrogate
derivation: Every pair in the wrong order costs 1.
surrogate: {of: the count of swapped pairs, breaks: flat and combinatorial, pattern: pairwise decomposition, gives_up: position and probabilities}
targets: [ranking]
formula: |
  pairs = (y > others(y)) & mask & others(mask)
  count = sum(sum(pairs))
  sum(sum(where(pairs, max(0, 1 - z + others(z)), 0)))
predicts: {order: z}
output: z holds one score for each item.
minimizer: an order that agrees with most pairs
assumptions:
  - The labels mostly agree on one order.
breaks:
  - Under noisy labels its best scores can tie.
claims: {convex: true, smooth: false}
fits:
  - {goal: order, rank: 3}
