name: Tolerance loss
chapter: 1
origin: decision
origin_is_ours: true
derivation: A prediction within epsilon is a hit and any other is a miss.
targets: [numeric]
formula: abs(y - z) > epsilon
params:
  epsilon: {default: 1, above: 0, from: [tolerance], about: "How close is close enough."}
predicts: {cost: z}
minimizer: the center of the likeliest window
assumptions:
  - A near miss is no better than a far one.
breaks:
  - It is flat wherever it is not a jump, so it can score a model but not train one.
claims: {convex: false, smooth: false}
tempting:
  - {cost_shape: tolerance, because: "It is your true cost, but it has no gradient to train on."}
