name: Asymmetric focal loss
aliases: [asl, asymmetric_loss]
source: Ridnik et al. (2021), asymmetric loss for multi-label classification, with timm's defaults
origin: heuristic
derivation: Easy noes are discounted more strongly than easy yeses, and a no that scores below `margin` costs nothing.
targets: [multilabel]
formula: |
  as_yes = exp(gamma_positive * log_sigmoid(-z)) * softplus(-z)
  excess = relu(sigmoid(z) - margin)
  as_no = -(excess**gamma_negative) * min(logaddexp(log_sigmoid(-z), log(margin)), 0)
  y * as_yes + (1 - y) * as_no
params:
  gamma_positive: {default: 1, min: 0, about: "How strongly easy yeses are discounted."}
  gamma_negative: {default: 4, min: 0, about: "How strongly easy noes are discounted."}
  margin: {default: 0.05, min: 0, below: 1, about: "A no that scores below this is left alone."}
predicts: {probability: sigmoid(z)}
variants:
  multilabel: {formula: mean(loss())}
output: z is a logit, but sigmoid(z) is a score and not a probability.
minimizer: a score far above a rare tag's probability, in the right order
assumptions:
  - Only the order of the scores matters, and most tags are absent from most examples.
breaks:
  - Its scores overstate rare tags many times over, so a threshold of one half does not carry over.
  - It gives up on a no that scores near 1, taking it for a missing tag.
claims: {convex: false, smooth: true}
fits:
  - {goal: detection, rank: 3}
tempting:
  - {target: multilabel, goal: probability, labels: exact}
