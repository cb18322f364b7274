name: Identity preference optimization
source: Azar et al. (2023); TRL, DPOTrainer
origin: decision
derivation: The policy earns its chance of winning a comparison and pays for drift, which gives the gap a finite target.
targets: [preference]
outputs: {chosen_logp: [], rejected_logp: []}
uses: [dpo]
formula: (dpo_lead() - 1 / (2 * beta))**2
params:
  beta: {default: 0.1, above: 0, about: "The price of drift. The gap aims at 1 / (2 * beta)."}
predicts: {policy: chosen_logp}
output: The two outputs are the policy's log-probabilities of each reply, summed over its tokens. TRL averages them instead.
minimizer: the reference policy, reweighted by exp(win rate / beta)
assumptions:
  - A reply's worth is how often it wins.
breaks:
  - It pulls back a gap that has passed its target, and beta needs more tuning than DPO's.
claims: {convex: true, smooth: true}
fits:
  - {goal: policy, rank: 2}
