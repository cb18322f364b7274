name: Robust DPO
source: Chowdhury, Kini and Natarajan (2024); TRL, DPOTrainer
origin: hybrid
derivation: DPO's loss on the swapped pair is subtracted, in just the amount that cancels randomly flipped labels.
targets: [preference]
outputs: {chosen_logp: [], rejected_logp: []}
uses: [dpo]
formula: ((1 - noise_rate) * dpo() - noise_rate * softplus(beta * dpo_lead())) / (1 - 2 * noise_rate)
params:
  beta: {default: 0.1, above: 0, about: "The price of drift. Higher stays closer to the reference."}
  noise_rate: {default: 0.1, min: 0, below: 0.5, from: [noise_rate], about: "The share of pairs that are the wrong way round."}
predicts: {policy: chosen_logp}
output: The two outputs are the policy's log-probabilities of each reply, summed over its tokens.
minimizer: the policy that DPO would find on clean pairs
assumptions:
  - Pairs are flipped at random, at a known rate.
breaks:
  - On any one pair it has no floor, so it overfits if trained for long.
claims: {convex: true, smooth: true}
fits:
  - {labels: some_wrong, noise_rate: given, goal: policy, rank: 1}
