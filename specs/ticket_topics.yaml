version: 1
problem: The topic of a support ticket, from few examples and many features.
answers:
  target: multiclass
  goal: label
  prior: small
  prior_scale: 0.5
design:
  loss: cross_entropy
  params:
    prior_scale: 0.5
  modifiers:
    - gaussian_prior
  formula: -pick(log_softmax(z), y)
  penalty: sum(weights**2) / (2 * prior_scale**2)
  outputs:
    z: [K]
  predict: argmax(softmax(z))
  origin: derived from Bayesian/MAP reasoning
  minimizer: the probability of each class, when exactly one is right
  output: z holds one logit for each class. Do not apply a softmax before the loss.
  decision: Pick the likeliest class.
  tuning:
    prior_scale: The standard deviation of a weight, before seeing data.
  assumptions:
    - Exactly one class is right, and the classes are as common in training as they will be later.
    - The penalty is added once to the summed loss. Against a mean loss, divide it by the number of rows.
    - Features are standardized, and the loss is on the scale of a log-likelihood.
  breaks:
    - A wrong label that the model sees through pulls as hard as any example can.
    - Every wrong class is equally wrong to it.
    - With few rows, a strong and wrong prior outweighs the data. The fit is the posterior's mode, not
      its mean.
    - It never picks a class that is everywhere unlikely, which is right for accuracy.
    - A mislabeled example never stops pulling.
  steps:
    - '1. What are you predicting? One of several classes (target: multiclass).'
    - '2. What makes a prediction good? Be right as often as possible (goal: label).'
    - '3. Is there a natural probability model? Yes. They are all small (prior: small). prior_scale: 0.5.
      The class is a categorical draw, whose log-probabilities the model predicts up to a shift. Weights
      believed to be Gaussian around zero add their squares to the summed likelihood.'
    - 4. If not, what does a mistake cost? Pick the likeliest class.
    - '5. Can that be trained on? Not needed: a log-likelihood is smooth enough to train on.'
    - '6. What stands in for it? Not needed: nothing has to stand in for it.'
    - '7. What does the loss mean? It recovers the probability of each class, when exactly one is right.
      Its origin: derived from Bayesian/MAP reasoning.'
    - '8. Does it survive the edge cases? See the checklist. Known limits: imbalance, label_noise.'
    - '9. Does it already exist, and does it work on your data? It exists: loss-functions-lab, chapter
      6; loss-functions-lab, chapter 3. `recipe validate` tries it on your data.'
  alternatives:
    - loss: squared_error
      fits: false
      reason: squared_error recovers the mean, but you asked for the likeliest label.
  checklist:
    - check: minimizer
      expects: Training arrives at the likeliest label.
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
    - check: prior
      expects: The penalty is your prior, and counts against the data as much as you said.
  fingerprint: v2-9457464fd1-44136fa355-e229cd28a7
