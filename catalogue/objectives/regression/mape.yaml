name: Absolute percentage error
aliases: [percentage_error]
source: scikit-learn, mean_absolute_percentage_error
origin: heuristic
derivation: Each absolute miss is divided by the true value, because percentages are easy to report.
targets: [above_zero, real, nonnegative, count]
formula: abs(y - z) / abs(y)
predicts: {other: z}
minimizer: a median weighted toward small values, below both the median and the mean
assumptions:
  - No true value is zero.
breaks:
  - Too low can cost at most 100% and too high has no limit, so it learns to predict low.
  - It is infinite at a true value of zero.
claims: {convex: true, smooth: false}
tempting:
  - {target: above_zero, errors: percent, goal: [mean, median]}
  - {target: above_zero, goal: ratio}
