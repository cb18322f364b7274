version: 1
problem: The chance of each rating from one to five stars.
answers:
  target: ordinal
  goal: distribution
design:
  loss: cumulative_link
  params: {}
  formula: |-
    k = index(cuts)
    thresholds = cumsum(where(k == 0, cuts, softplus(cuts)))
    upper = softplus(z - thresholds) - where(k > 0, log_sigmoid(cuts), 0)
    sum(where(k == y, upper, 0) + where(k == y - 1, softplus(thresholds - z), 0))
  outputs:
    z: []
  learned:
    cuts: [K-1]
  predict: |-
    k = index(cuts)
    thresholds = cumsum(where(k == 0, cuts, softplus(cuts)))
    diff(append(sigmoid(thresholds - z), 1))
  origin: derived from likelihood
  minimizer: the probability of each grade, under proportional odds
  output: z is one score. `cuts` is learned with the model and holds the first threshold, then the raw
    gaps.
  assumptions:
    - A feature shifts the odds of "above this grade" by the same factor at every grade (proportional
      odds).
    - Grades are numbered from 0, in order. Their spacing is learned.
  breaks:
    - The thresholds around a grade that never occurs collapse onto each other. Watch the gaps in training.
    - One score cannot describe an item that people either love or hate.
    - Its gradient is right, but it is not convex.
    - A mislabeled example never stops pulling.
    - A grade is squeezed out when its two thresholds meet, though the loss stays finite.
  steps:
    - '1. What are you predicting? One of several ordered grades (target: ordinal).'
    - '2. What makes a prediction good? Know the chance of each grade (goal: distribution).'
    - 3. Is there a natural probability model? Yes. One hidden score, cut at ordered thresholds, gives
      each grade a probability and respects their order.
    - '4. If not, what does a mistake cost? Not needed: the likelihood already gives the loss.'
    - '5. Can that be trained on? Not needed: a log-likelihood is smooth enough to train on.'
    - '6. What stands in for it? Not needed: nothing has to stand in for it.'
    - '7. What does the loss mean? It recovers the probability of each grade, under proportional odds.
      Its origin: derived from likelihood.'
    - '8. Does it survive the edge cases? See the checklist. Known limits: gradient, label_noise, degenerate.'
    - '9. Does it already exist, and does it work on your data? It exists: loss-functions-lab, chapter
      18. `recipe validate` tries it on your data.'
  alternatives:
    - loss: ranked_probability_score
      fits: true
      reason: It also fits, but is the less usual choice here. It needs an output for each grade, and
        a confidently wrong prediction gets almost no gradient.
    - loss: ordinal_binary
      fits: true
      reason: It also fits, but is the less usual choice here. The outputs can contradict each other,
        so the prediction sorts them.
    - loss: corn
      fits: true
      reason: It also fits, but is the less usual choice here. The top boundaries are learned only from
        the few rows that reach them.
    - loss: squared_error
      fits: false
      reason: squared_error recovers the mean, but you asked for probabilities.
    - loss: cross_entropy
      fits: false
      reason: It ignores the order, so one grade off is as wrong as four. It needs far more data to learn
        the same thing.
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
    - check: threshold_collapse
      expects: Thresholds that meet or cross leave it finite.
  fingerprint: v2-ad33a8a89a-44136fa355-f854a4f8fe
