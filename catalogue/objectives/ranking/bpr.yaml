name: Bayesian personalized ranking
source: Rendle et al. (2009)
origin: likelihood
derivation: Under the Bradley-Terry model, what a person viewed beats an item drawn from those they did not.
shares: [ranknet]
targets: [ranking]
minimizer: the scores, up to a shift for each person
assumptions:
  - Each list holds viewed items (y = 1) and sampled negatives (y = 0), drawn afresh from the unseen items at every pass.
  - Unseen means less wanted on average, not unwanted.
breaks:
  - Negatives drawn evenly are mostly easy, and popular items come out ahead.
claims: {convex: true, smooth: true}
fits:
  - {labels: views, goal: [top, order], rank: 1}
