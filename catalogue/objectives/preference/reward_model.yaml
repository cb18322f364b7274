name: Reward model loss
chapter: 16
origin: likelihood
origin_is_ours: true
derivation: Under the Bradley-Terry model, a reply is chosen with the sigmoid of its lead in reward.
targets: [preference]
outputs: {chosen: [], rejected: []}
formula: softplus(rejected - chosen)
predicts: {reward: chosen}
output: The two outputs are one model's scores for the chosen and the rejected reply.
traits: [log_likelihood]
minimizer: the reward, up to a shift for each prompt
assumptions:
  - One scale of quality explains everyone's choices.
breaks:
  - Scores cannot be compared across prompts, and a policy trained on them will find their errors.
claims: {convex: true, smooth: true}
fits:
  - {goal: reward, rank: 1}
