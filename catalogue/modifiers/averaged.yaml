name: A group's average in place of its total
order: 6
derivation: A group's average, times its number of members, is its total.
targets: [numeric]
formula: loss(y=y * sum(mask))
needs: [on_totals]
assumptions:
  - y is the plain average over the members that `mask` marks.
breaks:
  - An average that weights its members is not their total over their number.
fits:
  - {labels: group_mean, goal: beyond_mean, spread: shaped, base: {labels: group_total}}
