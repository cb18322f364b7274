name: The rate, weighted by exposure
source: scikit-learn, the Tweedie regression example on insurance claims
order: 3
reweights: true
derivation: Each row's rate is its total over its exposure, and its variance falls as the exposure grows.
targets: [count, nonnegative, positive]
formula: exposure * loss(y=y / exposure)
restates:
  lowest: exposure * lowest(y=y / exposure)
needs: [one_output, amount]
drops: [density]
adds_to_output: The prediction is a rate for one unit of exposure, and y is the row's total.
assumptions:
  - Twice the exposure brings twice the expected total, and every exposure is above zero.
breaks:
  - A total on a very short exposure becomes a huge rate, though with little weight.
fits:
  - {target: [nonnegative, positive], exposure: true, goal: mean, base: {exposure: false}, needs: [mean_deviance]}
