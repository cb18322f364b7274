name: Next-token cross-entropy
aliases: [language_modeling, sft, supervised]
chapter: 15
origin: likelihood
derivation: A sequence's probability is the product of each token's probability given those before it.
targets: [sequence, preference]
formula: |
  count = sum(mask)
  -sum(where(mask, pick(log_softmax(z), y), 0))
params:
  per_token: {default: 0, min: 0, max: 1, about: "On preference pairs, 0 sums over the chosen reply's tokens and 1 takes their mean."}
predicts: {probability: softmax(z)}
variants:
  preference:
    outputs: {chosen_logp: [], rejected_logp: []}
    formula: -chosen_logp / chosen_length**per_token
    predicts: {policy: chosen_logp}
    assumptions:
      - The supervised loss is on the chosen reply alone. It is the sum over tokens at per_token 0, and the per-token mean at 1.
output: z holds logits for each step, and y the token that comes next, already shifted.
traits: [token_likelihood]
minimizer: the distribution of the next token
assumptions:
  - The mask is false on padding, and on the prompt if only replies are to be learned.
  - The mean is over all real tokens in the batch, not over sequences.
breaks:
  - It only ever sees correct beginnings, so errors can compound in generation (exposure bias).
claims: {convex: true, smooth: true}
fits:
  - {target: sequence, goal: probability, rank: 1}
tempting:
  - {target: sequence, labels: unaligned}
