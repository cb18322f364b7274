name: Direct preference optimization
chapter: 16
origin: hybrid
derivation: The reward implied by the best KL-regularized policy is put into the Bradley-Terry likelihood.
targets: [preference]
outputs: {chosen_logp: [], rejected_logp: []}
formula: |
  lead = (chosen_logp - ref_chosen) - (rejected_logp - ref_rejected)
  softplus(-beta * lead)
params:
  beta: {default: 0.1, above: 0, about: "The price of drift. Higher stays closer to the reference."}
predicts: {policy: chosen_logp}
output: The two outputs are the policy's log-probabilities of each reply, summed over its tokens.
minimizer: the reference policy, reweighted by exp(reward / beta)
assumptions:
  - Choices follow the Bradley-Terry model, and the replies are ones the reference might write.
breaks:
  - Only the gap matters, so the chosen reply can become less likely too.
  - When a pair is always judged the same way, the gap grows without limit.
claims: {convex: true, smooth: true}
fits:
  - {goal: policy, rank: 1}
tempting:
  - {labels: [thumbs, scorer]}
