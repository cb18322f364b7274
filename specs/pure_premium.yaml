version: 1
problem: Expected yearly claim cost of policies that ran for different times.
answers:
  target: nonnegative
  goal: mean
  exposure: true
design:
  loss: tweedie
  params:
    power: 1.5
  modifiers:
    - exposure_weight
  formula: exposure * (exp((2 - power) * z) / (2 - power) + times(y / exposure, exp((1 - power) * z))
    / (power - 1))
  outputs:
    z: []
  predict: exp(z)
  origin: derived from likelihood
  minimizer: the mean
  output: z is the log of the mean. The prediction is a rate for one unit of exposure, and y is the row's
    total.
  tuning:
    power: The variance grows as the mean to this power. `recipe validate` suggests one from data.
  assumptions:
    - The variance grows as a power of the mean. A wrong power costs accuracy but adds no bias.
    - Twice the exposure brings twice the expected total, and every exposure is above zero.
  breaks:
    - With a model too simple for the data, predictions need not add up to the total. Check the balance.
    - A total on a very short exposure becomes a huge rate, though with little weight.
    - One wild label drags it without limit.
    - Its true value overflows at extreme outputs.
  steps:
    - '1. What are you predicting? An amount that is often zero (target: nonnegative).'
    - '2. What makes a prediction good? Add predictions up, or use one as an average (goal: mean). Yes,
      and I want a rate (exposure: true).'
    - 3. Is there a natural probability model? Yes. A Poisson number of gamma-sized amounts gives exact
      zeros and a long tail in one distribution. Its deviance is twice this loss, plus a term in y alone.
      Each row's rate is its total over its exposure, and its variance falls as the exposure grows.
    - '4. If not, what does a mistake cost? Not needed: the likelihood already gives the loss.'
    - '5. Can that be trained on? Not needed: a log-likelihood is smooth enough to train on.'
    - '6. What stands in for it? Not needed: nothing has to stand in for it.'
    - '7. What does the loss mean? It recovers the mean. Its origin: derived from likelihood.'
    - '8. Does it survive the edge cases? See the checklist. Known limits: outlier, extreme_logits.'
    - '9. Does it already exist, and does it work on your data? It exists: scikit-learn, HalfTweedieLoss;
      scikit-learn, the Tweedie regression example on insurance claims. `recipe validate` tries it on
      your data.'
  alternatives:
    - loss: poisson+exposure_weight
      fits: true
      reason: It also fits, but is the less usual choice here. A total on a very short exposure becomes
        a huge rate, though with little weight.
    - loss: squared_error+exposure_weight
      fits: true
      reason: It also fits, but is the less usual choice here. A total on a very short exposure becomes
        a huge rate, though with little weight.
    - loss: absolute_error
      fits: false
      reason: absolute_error does not recover the mean, given how your labels came about.
    - loss: huber
      fits: false
      reason: huber does not recover the mean, given how your labels came about.
    - loss: gamma
      fits: false
      reason: It cannot take a label of zero.
    - loss: squared_log_error
      fits: false
      reason: squared_log_error does not recover the mean, given how your labels came about.
  checklist:
    - check: minimizer
      expects: Training arrives at the mean.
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
  fingerprint: v2-dff21cf9b2-44136fa355-a54c03e99f
