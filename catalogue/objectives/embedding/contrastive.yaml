name: Contrastive loss
chapter: 14
origin: heuristic
derivation: Alike pairs are pulled together and unlike pairs pushed a margin apart. The geometry itself is the aim.
targets: [embedding]
outputs: {left: [D], right: [D]}
formula: |
  d = norm(left - right)
  y * d**2 + (1 - y) * max(0, margin - d)**2
params:
  margin: {default: 1, above: 0, about: "How far apart unlike items should be."}
predicts: {similarity: left}
output: The two outputs are the pair's vectors. y is 1 when they are alike.
minimizer: a geometry in which alike items coincide and unlike ones lie a margin apart
assumptions:
  - Euclidean distance is what you will search by.
breaks:
  - An unlike pair at distance zero sits on a kink and gets no push.
claims: {convex: false, smooth: null}
fits:
  - {labels: pairs, goal: similarity, rank: 1}
