name: Exposure as an offset
source: The offset of a generalized linear model
order: 3
derivation: The expected total is the rate times the exposure, so log(exposure) is added to the output.
targets: [count, nonnegative, positive]
substitute: {z: z + log(exposure)}
needs: [log_link]
clashes:
  exposure_weight: Both account for the exposure, so it would count twice.
output: z is the log of the rate for one unit of exposure, and y the row's total.
assumptions:
  - Twice the exposure brings twice the expected total, and every exposure is above zero.
breaks:
  - Except with Poisson, rows are not weighted by exposure, so totals drift if short rows differ in rate.
fits:
  - {target: count, exposure: true, goal: [mean, distribution], base: {exposure: false}, needs: [count_likelihood]}
  - {target: nonnegative, exposure: true, goal: distribution, base: {exposure: false}}
