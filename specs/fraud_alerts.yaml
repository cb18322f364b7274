version: 1
problem: Which payments to hold, when a missed fraud costs 40 reviews.
answers:
  target: binary
  goal: cost
  cost_shape: fixed
  cost_miss: 40
  cost_false_alarm: 1
design:
  loss: binary_cross_entropy
  params:
    threshold: 0.0243902439024
  formula: softplus(z) - y * z
  outputs:
    z: []
  predict: sigmoid(z) > threshold
  origin: derived from likelihood
  minimizer: the probability of a yes, which for shares is their mean
  output: z is a logit. Do not apply a sigmoid before the loss.
  decision: Act where the probability is above `threshold`. Do not also weight the classes, or the costs
    count twice.
  tuning:
    threshold: The probability above which acting is cheaper.
  built_in:
    - 'torch: F.binary_cross_entropy_with_logits(z, y)'
    - 'scikit-learn: LogisticRegression(C=float("inf"))'
    - 'xgboost: objective=''binary:logistic'''
    - 'lightgbm: objective=''binary'''
  assumptions:
    - The training rows are drawn as future rows will be, with the same share of yeses.
  breaks:
    - A wrong label that the model sees through pulls as hard as any example can.
    - On classes that can be told apart perfectly, the logits grow without limit.
    - A mislabeled example never stops pulling.
  steps:
    - '1. What are you predicting? Yes or no (target: binary).'
    - '2. What makes a prediction good? Act on it; some mistakes cost more (goal: cost).'
    - 3. Is there a natural probability model? Yes. A yes or no is a Bernoulli draw, whose log-odds the
      model predicts.
    - '4. If not, what does a mistake cost? So much per miss and per false alarm (cost_shape: fixed).
      cost_miss: 40. cost_false_alarm: 1. Act where the probability is above `threshold`. Do not also
      weight the classes, or the costs count twice.'
    - '5. Can that be trained on? Not needed: a log-likelihood is smooth enough to train on.'
    - '6. What stands in for it? Not needed: nothing has to stand in for it.'
    - '7. What does the loss mean? It recovers the probability of a yes, which for shares is their mean.
      Its origin: derived from likelihood.'
    - '8. Does it survive the edge cases? See the checklist. Known limits: label_noise.'
    - '9. Does it already exist, and does it work on your data? It exists: loss-functions-lab, chapter
      6. Libraries have it built in. `recipe validate` tries it on your data.'
  alternatives:
    - loss: brier
      fits: true
      reason: It also fits, but is the less usual choice here. A confidently wrong prediction gets almost
        no gradient, so it recovers slowly.
    - loss: binary_cross_entropy+class_weights
      fits: true
      reason: It also fits, but is the less usual choice here. The outputs are no longer probabilities.
        Balanced weights turn a true 2% into 50%.
    - loss: focal
      fits: false
      reason: focal recovers a distorted probability, but you asked for the lowest cost.
  checklist:
    - check: minimizer
      expects: Training arrives at the lowest cost.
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
  fingerprint: v2-b6198c388d-44136fa355-d6f5eff568
