version: 1
problem: Outlines of small lesions, judged by overlap.
answers:
  target: mask
  goal: overlap
design:
  loss: dice_cross_entropy
  params:
    smooth: 1
  formula: |-
    p = sigmoid(z)
    1 - (2 * sum(p * y) + smooth) / (sum(p) + sum(y) + smooth) + mean(softplus(z) - y * z)
  outputs:
    z: [K]
  predict: sigmoid(z) > 0.5
  origin: hybrid
  minimizer: a region with high overlap
  output: z holds one logit for each pixel of an image, flattened.
  decision: Say yes where the probability is above 0.5.
  tuning:
    smooth: Added above and below in the Dice term, to keep empty images finite.
  assumptions:
    - A small object matters as much as a large one.
  breaks:
    - Its outputs are overconfident, so do not add them up into volumes.
    - A mislabeled example never stops pulling.
  steps:
    - '1. What are you predicting? A region of an image (target: mask).'
    - '2. What makes a prediction good? Overlap the true region (goal: overlap).'
    - 3. Is there a natural probability model? No likelihood alone gives this loss.
    - 4. If not, what does a mistake cost? Say yes where the probability is above 0.5. The cost is lost
      overlap, and a per-pixel likelihood is added to keep the gradient alive.
    - '5. Can that be trained on? No: the Dice overlap is flat and discontinuous.'
    - '6. What stands in for it? Margin relaxation: a slope takes the place of each step. It gives up
      exact probabilities. Measured against the true cost: it recovers the best overlap.'
    - '7. What does the loss mean? It recovers a region with high overlap. Its origin: hybrid.'
    - '8. Does it survive the edge cases? See the checklist. Known limits: label_noise.'
    - '9. Does it already exist, and does it work on your data? It exists: nnU-Net, DC_and_BCE_loss, up
      to a constant. Compare it with its rivals on held-out data.'
  alternatives:
    - loss: dice
      fits: true
      reason: It also fits, but is the less usual choice here. Its outputs run to 0 and 1, so volumes
        of uncertain structures are biased.
    - loss: tversky
      fits: true
      reason: It also fits, but is the less usual choice here. With alpha below 0.5 it draws regions too
        large on purpose.
    - loss: binary_cross_entropy
      fits: true
      reason: It also fits, but it misses a small structure whose place is uncertain.
  checklist:
    - check: minimizer
      expects: Training arrives at the best overlap.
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
  fingerprint: v2-d8b93b50ca-44136fa355-33f1f9577d
