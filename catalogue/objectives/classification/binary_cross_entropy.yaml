name: Binary cross-entropy
aliases: [bce, log_loss, logloss]
chapter: 6
origin: likelihood
derivation: A yes or no is a Bernoulli draw, whose log-odds the model predicts.
targets: [binary, fraction, multilabel, mask]
formula: softplus(z) - y * z
predicts: {probability: sigmoid(z)}
variants:
  fraction: {predicts: {mean: sigmoid(z)}, lowest: "-xlogy(y, y) - xlogy(1 - y, 1 - y)"}
  multilabel: &each_one {formula: mean(loss())}
  mask: *each_one
output: z is a logit. Do not apply a sigmoid before the loss.
traits: [log_likelihood]
minimizer: the probability of a yes, which for shares is their mean
assumptions:
  - The training rows are drawn as future rows will be, with the same share of yeses.
breaks:
  - A wrong label that the model sees through pulls as hard as any example can.
  - On classes that can be told apart perfectly, the logits grow without limit.
claims: {convex: true, smooth: true}
fits:
  - {target: binary, goal: [probability, label, order, cost, f_score], labels: [exact, soft], rank: 1}
  - {target: binary, goal: [detection, balanced], labels: [exact, soft], rank: 4}
  - {target: fraction, goal: mean, rank: 1}
  - {target: [multilabel, mask], goal: [probability, label, order, cost], rank: 1}
tempting:
  - {target: mask, goal: overlap}
  - {target: binary, labels: positives_only, goal: [label, probability]}
