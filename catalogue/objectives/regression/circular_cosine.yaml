name: Cosine loss on an angle
source: The von Mises likelihood at a fixed concentration
origin: likelihood
derivation: Von Mises noise, the circle's counterpart of a bell curve, leaves the cosine of the miss.
targets: [angle]
formula: 1 - cos(y - z)
predicts: {mean: "atan2(sin(z), cos(z))"}
output: z is an angle in radians. For a smoother model, emit two numbers and pass their atan2.
minimizer: the circular mean
assumptions:
  - Angles are in radians. Multiply degrees by pi / 180, and hours by pi / 12.
breaks:
  - A prediction that is exactly opposite gets no gradient.
  - Two opposite clusters have no meaningful mean.
claims: {convex: false, smooth: true}
fits:
  - {goal: mean, rank: 1}
