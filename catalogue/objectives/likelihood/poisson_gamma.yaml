name: Poisson-gamma likelihood
aliases: [tweedie_nll]
source: Dunn and Smyth (2005), series evaluation of Tweedie densities
origin: likelihood
derivation: Events arrive independently, each brings a gamma-sized amount, and the outcome is their sum. With none it is exactly zero.
targets: [nonnegative]
outputs: {z: [], log_size: [], shape: []}
# The sum is over the numbers of events near the likeliest, in strides where those are many. Where they are very
# many its terms are lost in rounding, and Stirling's series gives it instead.
formula: |
  log_rate = z - log_size
  each = min(softplus(shape) + 0.001, 1000)
  log_sizes = log(where(y > 0, y, 1)) - log_size
  log_likeliest = (log_rate + each * log_sizes) / (1 + each)
  likeliest = exp(log_likeliest)
  are_many = log_likeliest + log(each / (1 + each) / 200) > 0
  near = where(are_many, 1, likeliest)
  stride = max(ceil(sqrt((near + 1e-6) / (1 + each)) * 0.75), 1)
  events = max(floor(near) - 10 * stride, 1) + stride * grid(24)
  terms = events * log_rate - lgamma(events + 1) + events * each * (log_sizes + log(each)) - lgamma(events * each)
  series = -(2 * each + 1) * (each + 2) / (24 * each * (1 + each) * max(likeliest, 1))
  by_stirling = (1 + each) * likeliest + (log_likeliest + log(each / (1 + each) / (2 * pi))) / 2 + series
  log_sum = where(are_many, by_stirling, logsumexp(terms) + log(stride))
  exp(log_rate) + where(y > 0, each * exp(log_sizes) - log_sum, 0)
constant: log(where(y > 0, y, 1))
predicts: {distribution: exp(z), mean: exp(z)}
output: z is the log of the mean total, log_size the log of one event's mean amount, and softplus(shape) + 0.001 that amount's gamma shape. The chance of a zero is exp(-exp(z - log_size)).
traits: [log_link]
minimizer: how often events come, and the distribution of their amounts
assumptions:
  - Among rows that look alike, events come at one rate, and their amounts are independent of their number.
breaks:
  - A gamma's tail is light. If single amounts can be huge, it understates the chance of a huge total.
claims: {convex: false, smooth: null}
fits:
  - {goal: distribution, spread: compound, rank: 1}
