version: 1
problem: Tune a chat model on chosen and rejected replies, and keep it fluent.
answers:
  target: preference
  labels: pairs
  goal: policy
loss:
  terms:
    - use: dpo
    - use: next_token
      params: {per_token: 1}
      weight: 0.2
design:
  loss: dpo + 0.2 × next_token
  params:
    beta: 0.1
    per_token: 1
  formula: |-
    lead = chosen_logp - ref_chosen - (rejected_logp - ref_rejected)
    softplus(-beta * lead) + 0.2 * (-chosen_logp / chosen_length ** per_token)
  terms:
    - loss: dpo
      weight: 1.0
      formula: |-
        lead = (chosen_logp - ref_chosen) - (rejected_logp - ref_rejected)
        softplus(-beta * lead)
    - loss: next_token
      weight: 0.2
      formula: -chosen_logp / chosen_length**per_token
  outputs:
    chosen_logp: []
    rejected_logp: []
  predict: chosen_logp
  origin: hybrid
  minimizer: a compromise between its terms, led by the reference policy, reweighted by exp(reward / beta)
  output: The two outputs are the policy's log-probabilities of each reply, summed over its tokens.
  tuning:
    beta: The price of drift. Higher stays closer to the reference.
  assumptions:
    - Choices follow the Bradley-Terry model, and the replies are ones the reference might write.
    - The supervised loss is on the chosen reply alone. It is the sum over tokens at per_token 0, and
      the per-token mean at 1.
  breaks:
    - Only the gap matters, so the chosen reply can become less likely too.
    - When a pair is always judged the same way, the gap grows without limit.
    - It only ever sees correct beginnings, so errors can compound in generation (exposure bias).
    - It does not hold to the reference model, so a preferred reply can lose probability.
    - A mislabeled example never stops pulling.
    - The other terms shift the minimizer of dpo.
  steps:
    - '1. What are you predicting? A reply that people would prefer (target: preference). A better and
      a worse reply (labels: pairs).'
    - '2. What makes a prediction good? Tune the model toward better replies (goal: policy).'
    - 3. Is there a natural probability model? No likelihood alone gives this loss.
    - 4. If not, what does a mistake cost? The terms are added with weights that you chose.
    - '5. Can that be trained on? Yes: its gradient matches its slopes, and it was convex wherever it
      was tried.'
    - '6. What stands in for it? Not needed: nothing has to stand in for it.'
    - '7. What does the loss mean? It recovers a compromise between its terms, led by the reference policy,
      reweighted by exp(reward / beta). Its origin: hybrid.'
    - '8. Does it survive the edge cases? See the checklist. Known limits: minimizer, label_noise, terms.'
    - 9. Does it already exist, and does it work on your data? It is built for your problem. Compare it
      with its rivals on held-out data.
  alternatives:
    - loss: dpo
      fits: true
      reason: It also fits, but is the less usual choice here. Only the gap matters, so the chosen reply
        can become less likely too.
    - loss: ipo
      fits: true
      reason: It also fits, but is the less usual choice here. It pulls back a gap that has passed its
        target, and beta needs more tuning than DPO's.
    - loss: hinge_dpo
      fits: true
      reason: It also fits, but is the less usual choice here. A narrow preference is treated like a unanimous
        one.
    - loss: simpo
      fits: true
      reason: It also fits, but it does not hold to the reference model, so a preferred reply can lose
        probability.
    - loss: orpo
      fits: true
      reason: It also fits, but it does not hold to the reference model, so a preferred reply can lose
        probability.
  checklist:
    - check: minimizer
      expects: Training arrives at a better policy.
    - check: gradient
      expects: The gradient is the value's slope, and is not zero almost everywhere.
    - check: perfect
      expects: No wrong prediction scores better than a right one.
    - check: confidently_wrong
      expects: A worse miss costs more, and no clip kills its gradient.
    - check: outlier
      expects: If extremes are mistakes, one wild label has a bounded effect.
    - check: imbalance
      expects: Probabilities and decisions hold with a class at 1:10,000.
    - check: label_noise
      expects: If labels are noisy, the flips are corrected or their pull fades.
    - check: extreme_logits
      expects: It is finite and accurate out to ±10,000, in float32 and float64.
    - check: degenerate
      expects: Zeros, ties and empty sets give finite values and right gradients.
    - check: terms
      expects: The shift of the minimizer and each term's share of the gradient are reported.
  fingerprint: v2-7947bb0665-440a355fb8-5740f8a29e
