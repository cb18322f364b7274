name: Lp loss
aliases: [lp_loss, minkowski]
source: LossFunctions.jl, LPDistLoss
origin: heuristic
derivation: The power is a dial from absolute error at 1, through squared error at 2, toward the worst case.
targets: [numeric]
formula: abs(y - z)**power
params:
  power: {default: 1.5, min: 1, about: "Higher powers care more about the largest misses."}
predicts: {other: z}
minimizer: a center that is the median at power 1, the mean at 2, and no named statistic otherwise
assumptions:
  - The cost of a miss really grows as this power.
breaks:
  - At any power above 1, one wild label can move the fit without limit.
claims: {convex: true, smooth: true}
tempting:
  - {target: unbounded, goal: mean, extremes: errors}
