name: LinEx loss
source: Varian (1975); Zellner (1986)
origin: decision
derivation: The cost grows exponentially on one side and linearly on the other.
targets: [real, positive]
formula: |
  u = steepness * (z - y)
  expm1(u) - u
params:
  steepness: {default: 1, nonzero: true, from: [steepness], about: "Above 0, too high explodes; below 0, too low does."}
predicts: {cost: z}
minimizer: a cautious value, -log(E[exp(-steepness * y)]) / steepness
assumptions:
  - The outcome's tail on the dangerous side is thin enough for the expected cost to be finite.
breaks:
  - A few labels on the dangerous side decide the whole fit.
  - It overflows once steepness times the miss passes 88 in float32.
claims: {convex: true, smooth: true}
fits:
  - {target: real, cost_shape: exponential, rank: 1}
