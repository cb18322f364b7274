name: R-learner loss
aliases: [r_loss, robinson]
source: Nie and Wager (2021), quasi-oracle estimation of heterogeneous treatment effects
origin: hybrid
derivation: What was expected anyway is taken out of both the outcome and the treatment. The effect is the slope between what is left of each.
targets: [numeric, binary]
formula: (y - baseline - (treated - treatment_chance) * z)**2
predicts: {effect: z}
output: z is the effect itself, the mean outcome if treated less that if not, with no activation. The model sees the features, and not `treated`.
minimizer: the treatment's average effect among rows that look alike
assumptions:
  - Who was treated was random, or rested only on what `treatment_chance` was computed from. No data can show that, and a hidden cause of both treatment and outcome biases the effect.
  - "`treatment_chance` is right. In an experiment it is the share that you assigned. Otherwise fit a classifier of `treated`."
  - "`baseline` comes from a model of y that does not see `treated`. A poor one adds noise and no bias."
  - Each row's `baseline` and `treatment_chance` come from models that did not train on that row.
breaks:
  - Rows that are nearly always treated, or nearly never, say next to nothing about their effect.
  - A model too simple for the effect leans to the rows with the most even chances.
claims: {convex: true, smooth: true}
fits:
  - {goal: effect, rank: 1}
