name: Logistic loss
chapter: 9
origin: hybrid
derivation: Every wrong call costs 1, and the smooth stand-in for that count turns out to be a likelihood too.
surrogate: {of: the count of wrong calls, breaks: flat and discontinuous, pattern: margin relaxation, gives_up: "sparsity, since easy examples never stop pulling"}
shares: [binary_cross_entropy]
targets: [binary]
minimizer: the likeliest label and its probability
assumptions:
  - Both kinds of mistake cost the same.
breaks:
  - It is cross-entropy by another argument, so it trains the very same model.
  - It bounds the count of wrong calls only after division by log 2.
claims: {convex: true, smooth: true}
fits:
  - {goal: label, rank: 2}
