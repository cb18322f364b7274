version: 1
problem: True temperature from a cheap sensor that sometimes glitches.
answers:
  target: real
  goal: mean
  extremes: errors
  typical_error: 0.5
design:
  loss: huber
  params:
    delta: 0.6725
  formula: |-
    r = abs(y - z)
    where(r <= delta, r**2 / 2, delta * (r - delta / 2))
  outputs:
    z: []
  predict: z
  origin: hybrid
  minimizer: a robust center, which is the mean and the median when the noise is symmetric
  output: z is the prediction itself, with no activation.
  tuning:
    delta: Where squared turns into linear. Use 1.345 times the standard deviation of ordinary misses.
  built_in:
    - 'torch: F.huber_loss(z, y, delta=0.6725)'
    - 'scikit-learn: SGDRegressor(loss="huber", epsilon=0.6725)'
    - 'lightgbm: objective=''huber'', alpha=0.6725'
  assumptions:
    - Apart from the mistakes, the noise is about symmetric, so that mean and median agree.
    - Apart from the mistakes, values spread symmetrically. If they are skewed, give `largest_real`.
  breaks:
    - On skewed data it is in general neither the mean nor the median, and need not lie between them.
    - With delta far above the ordinary misses it is squared error; far below, absolute error.
    - On skewed data it is pulled off what you asked for, which is the price of ignoring extremes.
  steps:
    - '1. What are you predicting? A number of either sign (target: real).'
    - '2. What makes a prediction good? Add predictions up, or use one as an average (goal: mean). No,
      some are plain mistakes (extremes: errors). typical_error: 0.5.'
    - 3. Is there a natural probability model? No likelihood alone gives this loss.
    - 4. If not, what does a mistake cost? A Gaussian likelihood for ordinary misses is joined by design
      to a Laplace one for large misses.
    - '5. Can that be trained on? Yes: its gradient matches its slopes, and it was convex wherever it
      was tried.'
    - '6. What stands in for it? Not needed: nothing has to stand in for it.'
    - '7. What does the loss mean? It recovers a robust center, which is the mean and the median when
      the noise is symmetric. Its origin: hybrid.'
    - '8. Does it survive the edge cases? See the checklist. Known limits: minimizer.'
    - '9. Does it already exist, and does it work on your data? It exists: loss-functions-lab, chapter
      5. Libraries have it built in. `recipe validate` tries it on your data.'
  alternatives:
    - loss: absolute_error
      fits: true
      reason: It also fits, but on skewed data it is pulled off what you asked for, which is the price
        of ignoring extremes.
    - loss: pseudo_huber
      fits: true
      reason: It also fits, but on skewed data it is pulled off what you asked for, which is the price
        of ignoring extremes.
    - loss: cauchy
      fits: true
      reason: It also fits, but on skewed data it is pulled off what you asked for, which is the price
        of ignoring extremes.
    - loss: log_cosh
      fits: true
      reason: It also fits, but on skewed data it is pulled off what you asked for, which is the price
        of ignoring extremes.
    - loss: student_t
      fits: true
      reason: It also fits, but on skewed data it is pulled off what you asked for, which is the price
        of ignoring extremes.
    - loss: fair
      fits: true
      reason: It also fits, but on skewed data it is pulled off what you asked for, which is the price
        of ignoring extremes.
    - loss: tukey
      fits: true
      reason: It also fits, but on skewed data it is pulled off what you asked for, which is the price
        of ignoring extremes.
    - loss: squared_error
      fits: false
      reason: One wild label drags it without limit, and you said that extremes are mistakes.
    - loss: lp
      fits: false
      reason: One wild label drags it without limit, and you said that extremes are mistakes.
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
  fingerprint: v2-1d825b38a6-44136fa355-4e83ac5885
