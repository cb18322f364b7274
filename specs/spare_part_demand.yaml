version: 1
problem: Daily demand for spare parts, added up into monthly plans.
answers:
  target: count
  goal: mean
  exposure: false
  current: mae
design:
  loss: poisson
  params: {}
  formula: exp(z) - y * z
  outputs:
    z: []
  predict: exp(z)
  density: -(exp(z) - y * z + lgamma(y + 1))
  origin: derived from likelihood
  minimizer: the mean
  output: z is the log of the mean.
  built_in:
    - 'torch: F.poisson_nll_loss(z, y)'
    - 'scikit-learn: PoissonRegressor(alpha=0)'
    - 'xgboost: objective=''count:poisson'''
    - 'lightgbm: objective=''poisson'''
  assumptions:
    - The mean is right whatever the spread. Probabilities are right only if the variance equals the mean.
  breaks:
    - On overdispersed counts it understates the chance of large values.
    - One wild label drags it without limit.
    - Its true value overflows at extreme outputs.
  steps:
    - '1. What are you predicting? A count (target: count).'
    - '2. What makes a prediction good? Add predictions up, or use one as an average (goal: mean). No,
      they are comparable (exposure: false).'
    - 3. Is there a natural probability model? Yes. Events that arrive independently give a Poisson count,
      whose mean is modeled on the log scale. Its deviance is twice this loss, plus a term in y alone.
    - '4. If not, what does a mistake cost? Not needed: the likelihood already gives the loss.'
    - '5. Can that be trained on? Not needed: a log-likelihood is smooth enough to train on.'
    - '6. What stands in for it? Not needed: nothing has to stand in for it.'
    - '7. What does the loss mean? It recovers the mean. Its origin: derived from likelihood.'
    - '8. Does it survive the edge cases? See the checklist. Known limits: outlier, extreme_logits.'
    - '9. Does it already exist, and does it work on your data? It exists: scikit-learn, HalfPoissonLoss.
      Libraries have it built in. `recipe validate` tries it on your data.'
  alternatives:
    - loss: negative_binomial
      fits: true
      reason: It also fits, but is the less usual choice here. It needs a second output, which is poorly
        determined where counts are small.
    - loss: tweedie
      fits: true
      reason: It also fits, but is the less usual choice here. With a model too simple for the data, predictions
        need not add up to the total. Check the balance.
    - loss: squared_error
      fits: true
      reason: It also fits, but is the less usual choice here. The largest labels that it is given pull
        the hardest, so a few of them can decide the fit.
    - loss: absolute_error
      fits: false
      reason: absolute_error recovers the median, but you asked for the mean.
    - loss: huber
      fits: false
      reason: huber does not recover the mean.
    - loss: squared_log_error
      fits: false
      reason: squared_log_error does not recover the mean.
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
  fingerprint: v2-70d181451d-44136fa355-02576d41f4
