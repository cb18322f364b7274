name: Kahneman-Tversky optimization
source: Ethayarajh et al. (2024); TRL, KTOTrainer
origin: heuristic
derivation: Good replies are raised above the reference and bad ones lowered, with diminishing returns on both.
targets: [preference]
outputs: {logp: []}
formula: sigmoid((1 - 2 * y) * beta * (logp - reference - baseline))
params:
  beta: {default: 0.1, above: 0, about: "How quickly the returns diminish."}
  baseline: {default: 0, min: 0, about: "The policy's current KL from the reference. The paper re-estimates it at each step, without a gradient."}
predicts: {policy: logp}
output: logp is the policy's log-probability of the reply, summed over its tokens. y is 1 for good and 0 for bad.
minimizer: a policy that favors replies which are mostly marked good
assumptions:
  - Good and bad marks are about equally common. If not, weight the rarer kind up.
breaks:
  - A good reply that has become very unlikely gets almost no gradient.
claims: {convex: false, smooth: true}
fits:
  - {labels: thumbs, goal: policy, rank: 1}
