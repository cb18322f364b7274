name: Class weights
aliases: [balanced, class_weighted]
source: scikit-learn, class_weight
order: 1
origin: decision
reweights: true
derivation: Each class's examples are weighted by what missing one costs, which moves the decision to the best threshold.
targets: [binary, multiclass, multilabel]
formula: positive_weight * times(y, loss(y=1)) + times(1 - y, loss(y=0))
needs: [separate_rows, predicts_the_label]
drops: [log_likelihood]
clashes:
  logit_adjustment: Both make up for rare classes, so their rarity would count twice.
params:
  positive_weight: {default: 49, above: 0, from: [cost_miss / cost_false_alarm, (1 - rare_share) / rare_share], about: "The weight of a yes. Balanced weights use (1 - share) / share; the default is that for 2%."}
  shares: {default: [0.9, 0.05, 0.05], above: 0, from: [class_shares / sum(class_shares)], about: "Each class's share of the training data."}
  tag_weights: {default: [10, 3, 0.5], above: 0, from: [miss_costs / false_alarm_costs], about: "The weight of a yes for each tag, as torch's `pos_weight`."}
adds_predicts: {balanced: z > even_odds(), cost: z > even_odds()}
variants:
  multilabel:
    formula: mean(tag_weights * times(y, element(y=1)) + times(1 - y, element(y=0)))
    adds_predicts: {cost: z > even_odds()}
  multiclass:
    formula: loss() / (length(shares) * pick(shares, y))
    needs: [class_scores]
    drops: [log_likelihood, soft_labels]
    adds_predicts: {balanced: argmax(z)}
minimizer: the best decision under the weights, with the odds multiplied by them
assumptions:
  - Only the decision is used, at the default threshold. Moving the threshold too would count the weights twice.
breaks:
  - The outputs are no longer probabilities. Balanced weights turn a true 2% into 50%.
fits:
  - {goal: balanced, base: {goal: label}, needs: [log_likelihood], only: [binary_cross_entropy, cross_entropy]}
  - {target: binary, cost_shape: fixed, base: {goal: label, cost_shape: null}, only: [binary_cross_entropy], rank: 2}
  - {cost_shape: per_tag, base: {goal: label, cost_shape: null}, only: [binary_cross_entropy], rank: 2}
tempting:
  - {target: [binary, multiclass], goal: probability, labels: exact, only: [binary_cross_entropy, cross_entropy]}
