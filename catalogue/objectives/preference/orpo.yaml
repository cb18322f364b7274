name: Odds-ratio preference optimization
source: Hong, Lee and Thorne (2024); TRL, ORPOTrainer
origin: hybrid
derivation: The likelihood of the chosen reply is joined by design to a penalty on the rejected reply's odds.
targets: [preference]
outputs: {chosen_logp: [], rejected_logp: []}
formula: |
  chosen = max(-chosen_logp / chosen_length, 1e-6)
  rejected = max(-rejected_logp / rejected_length, 1e-6)
  chosen + beta * softplus(chosen + log1mexp(chosen) - rejected - log1mexp(rejected))
params:
  beta: {default: 0.1, above: 0, about: "The weight of the odds term."}
predicts: {policy: chosen_logp}
output: The two outputs are the policy's log-probabilities of each reply, summed over its tokens.
minimizer: roughly the distribution of chosen replies
assumptions:
  - The chosen replies are good enough to imitate.
breaks:
  - No reference holds the model near where it started.
claims: {convex: false, smooth: null}
fits:
  - {goal: policy, rank: 6}
