name: Exposure as an offset
source: The offset of a generalized linear model
order: 3
derivation: The expected total is the rate times the exposure, so log(exposure) is added to the output.
targets: [count, nonnegative, positive]
substitute: {z: z + log(exposure)}
needs: [log_link]
clashes:
  exposure_weight: Both account for the exposure, so it would count twice.
adds_to_output: That is for one unit of exposure, so the prediction is a rate, and y is the row's total.
assumptions:
  - Twice the exposure brings twice the expected total, and every exposure is above zero.
breaks:
  - Except with Poisson, rows are not weighted by exposure, so totals drift if short rows differ in rate.
  - With `hurdle` or `extra_zeros`, the separate zeros do not become rarer as the exposure grows.
fits:
  - {target: count, exposure: true, goal: [mean, distribution], base: {exposure: false}, needs: [count_likelihood]}
  - {target: nonnegative, exposure: true, goal: distribution, base: {exposure: false}}
