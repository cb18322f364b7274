version: 1
problem: Click rates from a log that keeps 5% of the non-clicks.
answers:
  target: binary
  labels: downsampled
  keep_rate: 0.05
  goal: probability
design:
  loss: binary_cross_entropy
  params:
    keep_rate: 0.05
  modifiers:
    - sampling_offset
  formula: |-
    adjusted_z = z - log(keep_rate)
    softplus(adjusted_z) - y * adjusted_z
  outputs:
    z: []
  predict: sigmoid(z)
  origin: derived from likelihood
  minimizer: the probability of a yes, which for shares is their mean
  output: z is a logit. Do not apply a sigmoid before the loss.
  tuning:
    keep_rate: The share of noes that were kept.
  assumptions:
    - The training rows are drawn as future rows will be, with the same share of yeses.
    - The noes that were kept are a random sample, and all yeses were kept.
  breaks:
    - A wrong label that the model sees through pulls as hard as any example can.
    - On classes that can be told apart perfectly, the logits grow without limit.
    - Held-out scores must be taken on data that was not down-sampled.
    - A mislabeled example never stops pulling.
  steps:
    - '1. What are you predicting? Yes or no (target: binary). Only a sample of the noes or zeros (labels:
      downsampled). keep_rate: 0.05.'
    - '2. What makes a prediction good? Read it as a chance or a rate (goal: probability).'
    - 3. Is there a natural probability model? Yes. A yes or no is a Bernoulli draw, whose log-odds the
      model predicts. Dropping noes multiplies the odds by 1 / keep_rate, so that factor is built into
      training and left out of prediction.
    - '4. If not, what does a mistake cost? Not needed: the likelihood already gives the loss.'
    - '5. Can that be trained on? Not needed: a log-likelihood is smooth enough to train on.'
    - '6. What stands in for it? Not needed: nothing has to stand in for it.'
    - '7. What does the loss mean? It recovers the probability of a yes, which for shares is their mean.
      Its origin: derived from likelihood.'
    - '8. Does it survive the edge cases? See the checklist. Known limits: label_noise.'
    - '9. Does it already exist, and does it work on your data? It exists: loss-functions-lab, chapter
      6; King and Zeng (2001), prior correction. `recipe validate` tries it on your data.'
  alternatives:
    - loss: binary_cross_entropy+sampling_weights
      fits: true
      reason: It also fits, but is the less usual choice here. Large weights make the gradient noisier
        than an offset would.
    - loss: log_score+sampling_offset
      fits: true
      reason: It also fits, but is the less usual choice here. Held-out scores must be taken on data that
        was not down-sampled.
    - loss: log_score+sampling_weights
      fits: true
      reason: It also fits, but is the less usual choice here. Large weights make the gradient noisier
        than an offset would.
    - loss: hinge
      fits: false
      reason: hinge does not recover probabilities, given how your labels came about.
  checklist:
    - check: minimizer
      expects: Training arrives at probabilities.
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
  fingerprint: v2-45a55cfedb-44136fa355-a91a3b9822
