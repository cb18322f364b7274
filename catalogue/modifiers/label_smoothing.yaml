name: Label smoothing
source: Szegedy et al. (2016)
order: 1
origin: heuristic
derivation: A little of each label is spread over all classes, so that the logits stay finite.
targets: [binary, multiclass, multilabel, sequence]
substitute: {y: y * (1 - smoothing) + smoothing / 2}
variants:
  multiclass:
    substitute: {}
    formula: (1 - smoothing) * loss() - smoothing * mean(log_softmax(seen_z()))
  sequence:
    substitute: {}
    formula: (1 - smoothing) * loss() - smoothing * sum(where(mask, mean(log_softmax(z)), 0))
    needs: [token_likelihood]
params:
  smoothing: {default: 0.1, min: 0, below: 1, about: "The share of each label that is spread out."}
needs: [soft_labels]
drops: [log_likelihood]
clashes:
  sampling_offset: The offset would scale the odds of the smoothed labels, which moves the decision.
minimizer: probabilities mixed with an even spread
assumptions:
  - Only the top class is used.
breaks:
  - Rare classes are overstated, since no probability falls below its share of `smoothing`.
fits:
  - {target: [binary, multiclass], goal: label, base: {goal: probability}, only: [binary_cross_entropy, cross_entropy], rank: 5}
tempting:
  - {target: sequence, goal: probability, labels: exact, only: [next_token]}
