# Answers for which nothing fits: why, and what would make it possible. The tests hold this list to every path.
# `because` is shown with `mark` beside the choice that would lead there. `unless` is a condition that lifts it.
- when: {labels: grouped, goal: beyond_mean, spread: no_shape}
  mark: then only a mean can be learned
  because: A group's total or average does not show how its members differ, so with no known shape only each member's mean can be learned from it.
  would: "If you know how single values spread, give that as `spread`. Or train on true values of single members, even of a sample, as exact labels."
- when: {labels: some_wrong, goal: [probability, cost, balanced, f_score, detection, policy, reward]}
  unless: {noise_rate: given}
  mark: needs the share of wrong labels
  because: Wrong labels pull every chance toward the middle, and the data cannot tell that from real doubt.
  would: Check a few hundred labels, and give the share that is wrong as `noise_rate`.
