name: Von Mises likelihood
aliases: [von_mises_nll]
source: torch.distributions.VonMises
origin: likelihood
derivation: The angle follows the circle's counterpart of a bell curve, with a predicted direction and concentration.
targets: [angle]
outputs: {z: [], concentration: []}
formula: |
  kappa = softplus(concentration)
  log_i0(kappa) - kappa * cos(y - z)
constant: log(2 * pi)
predicts: {distribution: "atan2(sin(z), cos(z))", mean: "atan2(sin(z), cos(z))"}
output: z is the direction in radians, and softplus(concentration) says how tightly outcomes gather around it.
minimizer: the circular mean and the concentration
assumptions:
  - Angles are in radians and form one cluster.
breaks:
  - It needs a second output, and a wrong early direction can drive the concentration to zero.
claims: {convex: false, smooth: true}
fits:
  - {goal: distribution, rank: 1}
  - {goal: mean, rank: 2}
