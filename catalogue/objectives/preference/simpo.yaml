name: Simple preference optimization
source: Meng, Xia and Chen (2024); TRL, CPOTrainer
origin: heuristic
derivation: A reply's mean log-probability per token is taken as its reward, and the chosen one must lead by a margin.
targets: [preference]
outputs: {chosen_logp: [], rejected_logp: []}
formula: softplus(margin - beta * (chosen_logp / chosen_length - rejected_logp / rejected_length))
params:
  beta: {default: 2, above: 0, about: "The scale of the reward."}
  margin: {default: 0.5, min: 0, about: "The lead that is asked for."}
predicts: {policy: chosen_logp}
output: The two outputs are the policy's log-probabilities of each reply, summed over its tokens.
minimizer: a policy whose per-token log-probability follows the preferences
assumptions:
  - A low learning rate and a short run will limit the drift.
breaks:
  - No reference holds the model near where it started.
claims: {convex: true, smooth: true}
fits:
  - {goal: policy, rank: 5}
