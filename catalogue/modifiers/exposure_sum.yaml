name: A bell that builds up over exposure
order: 3
derivation: A total is a sum of independent pieces, so its mean and its variance both grow in proportion to the exposure.
targets: [nonnegative]
substitute: {z: z * exposure, log_scale: log_scale + log(exposure) / 2}
needs: [gaussian_spread]
output: z is the mean and log_scale the log of the standard deviation, for one unit of exposure. y is the row's total.
assumptions:
  - What happens in one stretch of exposure is independent of the next, and every exposure is above zero.
breaks:
  - Over short exposures the bell may reach below zero.
fits:
  - {exposure: true, goal: distribution, spread: varying, base: {exposure: false}}
