name: KL-regularized reward
aliases: [rlhf]
chapter: 16
origin: decision
origin_is_ours: true
derivation: The policy earns its expected reward and pays for drifting from the reference.
targets: [preference]
formula: |
  logp = log_softmax(z)
  sum(exp(logp) * (beta * (logp - reference) - y))
params:
  beta: {default: 0.1, above: 0, about: "The price of drift. Higher stays closer to the reference."}
predicts: {policy: softmax(z)}
output: z holds the policy's logits over the candidate replies, and y their rewards.
minimizer: the reference policy, reweighted by exp(reward / beta)
assumptions:
  - The candidates can be listed and all scored.
breaks:
  - Free text cannot be listed, so in practice this is estimated from samples.
claims: {convex: false, smooth: true}
fits:
  - {labels: scorer, goal: policy, rank: 3}
