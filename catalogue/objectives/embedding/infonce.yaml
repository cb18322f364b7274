name: InfoNCE
aliases: [info_nce]
chapter: 14
origin: likelihood
derivation: Which candidate is the match is a categorical draw, with scaled cosine similarities as its logits.
targets: [embedding]
outputs: {anchor: [D], candidates: [K, D]}
formula: |
  similarity = sum(others(unit(anchor)) * unit(candidates))
  -pick(log_softmax(similarity / temperature), y)
params:
  temperature: {default: 0.1, above: 0, about: "Lower values dwell on the hardest non-matches. 0.05 to 0.2 is usual."}
predicts: {similarity: unit(anchor)}
output: The outputs are an item's vector and its candidates' vectors. y is the position of the match.
minimizer: the chance that each candidate is the match
assumptions:
  - Exactly one candidate matches, and you will search by cosine similarity.
breaks:
  - You must supply the non-matches, and few or easy ones teach little.
claims: {convex: false, smooth: true}
fits:
  - {labels: [matches, triplets], goal: similarity, rank: 2}
