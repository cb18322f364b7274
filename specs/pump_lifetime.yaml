version: 1
problem: A typical lifetime for pumps, many of which are still running.
answers:
  target: duration
  labels: lower_bound
  goal: median
  spread: wear_out
design:
  loss: weibull
  params: {}
  modifiers:
    - right_censored
  formula: |-
    u = times(log(y) - z, exp(log_shape))
    where(event, exp(u) - u - log_shape, --exp(u))
  outputs:
    z: []
    log_shape: []
  predict: exp(z + log(log(2)) * exp(-log_shape))
  density: |-
    u = times(log(y) - z, exp(log_shape))
    -(exp(u) - u - log_shape + log(y))
  origin: derived from likelihood
  minimizer: the Weibull distribution closest to the outcomes
  output: z is the log of the Weibull scale and log_shape the log of its shape.
  assumptions:
    - The risk only rises with age, or only falls.
    - '`event` is 1 where y is exact and 0 where it is only a lower bound.'
    - Given the features, where the bound falls says nothing about the true value.
    - 'Among rows that look alike, outcomes spread as `spread: wear_out` says. No other was tried.'
  breaks:
    - A label far above the prediction costs exponentially, so start with a large scale.
    - Beyond the highest bound, the answer rests on the assumed shape alone.
    - 'Quantiles do not add up: a sum of daily predictions is not that quantile of the week''s total.'
    - Its gradient is right, but it is not convex.
    - On an exact fit it has no floor, as `log_shape` shrinks the spread to nothing.
    - One wild label drags it without limit.
    - Its true value overflows at extreme outputs.
  steps:
    - '1. What are you predicting? The time until something happens (target: duration). Sometimes only
      "at least this much" (labels: lower_bound).'
    - '2. What makes a prediction good? Quote a typical value (goal: median).'
    - '3. Is there a natural probability model? Yes. Risk rises or falls steadily with age (spread: wear_out).
      The risk of ending rises or falls as a power of age, and features speed the clock up or slow it
      down. A row that is only known to be at least y contributes the probability of y or more.'
    - '4. If not, what does a mistake cost? Not needed: the likelihood already gives the loss.'
    - '5. Can that be trained on? Not needed: a log-likelihood is smooth enough to train on.'
    - '6. What stands in for it? Not needed: nothing has to stand in for it.'
    - '7. What does the loss mean? It recovers the Weibull distribution closest to the outcomes. Its origin:
      derived from likelihood.'
    - '8. Does it survive the edge cases? See the checklist. Known limits: gradient, perfect, outlier,
      extreme_logits.'
    - '9. Does it already exist, and does it work on your data? It exists: scipy.stats.weibull_min; Tobin
      (1958). `recipe validate` tries it on your data.'
  alternatives:
    - loss: absolute_error+known_cap
      fits: true
      reason: It also fits, but is the less usual choice here. A prediction above a row's cap gets no
        gradient from it, so start low.
    - loss: squared_error
      fits: false
      reason: squared_error does not recover the median, given how your labels came about.
    - loss: huber
      fits: false
      reason: huber does not recover the median, given how your labels came about.
    - loss: cox
      fits: false
      reason: cox does not recover the median, given how your labels came about.
  checklist:
    - check: minimizer
      expects: Training arrives at the median.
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
  fingerprint: v2-60fd6c7e33-44136fa355-5be5caee5e
