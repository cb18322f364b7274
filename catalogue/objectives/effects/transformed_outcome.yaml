name: Transformed-outcome loss
aliases: [uplift]
source: Athey and Imbens (2016), recursive partitioning for heterogeneous causal effects
origin: hybrid
derivation: Each outcome is divided by the chance of its own arm, and negated if untreated. The mean of that is the effect, so squared error finds it.
targets: [numeric, binary]
formula: (y * (treated / treatment_chance - (1 - treated) / (1 - treatment_chance)) - z)**2
predicts: {effect: z}
output: z is the effect itself, the mean outcome if treated less that if not, with no activation. The model sees the features, and not `treated`.
minimizer: the treatment's average effect, with no `baseline` but more noise
assumptions:
  - Who was treated was random, or rested only on what `treatment_chance` was computed from. No data can show that, and a hidden cause of both treatment and outcome biases the effect.
  - "`treatment_chance` is right, and is never 0 or 1."
breaks:
  - It is very noisy where outcomes are large beside the effect, or the chance of treatment is near 0 or 1.
claims: {convex: true, smooth: true}
fits:
  - {goal: effect, rank: 2}
