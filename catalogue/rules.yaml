# Decision rules: how a statistic that a loss recovers becomes what the goal asks for.
- when: {target: [binary, multilabel, mask], goal: [label, overlap]}
  from: probability
  predict: predict() > 0.5
  says: Say yes where the probability is above 0.5.
- when: {target: binary, cost_shape: fixed}
  from: probability
  predict: predict() > threshold
  params:
    threshold: {default: 0.5, above: 0, below: 1, from: [cost_false_alarm / (cost_miss + cost_false_alarm)], about: "The probability above which acting is cheaper."}
  says: Act where the probability is above `threshold`. Do not also weight the classes, or the costs count twice.
- when: {cost_shape: per_tag}
  from: probability
  predict: predict() > thresholds
  params:
    thresholds: {default: [0.5, 0.5], above: 0, below: 1, from: [false_alarm_costs / (miss_costs + false_alarm_costs)], about: "For each tag, the probability above which saying yes is cheaper."}
  says: Say yes to each tag whose probability is above its own threshold. Do not also weight the tags, or the costs count twice.
- when: {target: binary, cost_shape: per_row}
  from: probability
  predict: predict() > over_cost / (under_cost + over_cost)
  says: Act where the probability is above the row's own break-even point.
- when: {target: binary, goal: balanced}
  from: probability
  predict: predict() > threshold
  params:
    threshold: {default: 0.5, above: 0, below: 1, from: [rare_share], about: "The share of examples that are a yes."}
  says: Say yes where the probability is above the overall share of yeses.
- when: {target: binary, goal: f_score}
  from: probability
  predict: predict()
  says: Say yes above the threshold that gives the best F-score on held-out data. It lies near half that score.
- when: {target: [binary, multilabel], goal: [order, detection]}
  from: probability
  predict: z1
  says: Sort by the raw output.
- when: {target: [multiclass, ordinal], goal: label}
  from: probability
  predict: argmax(predict())
  says: Pick the likeliest class.
- when: {target: [multiclass, ordinal], cost_shape: table}
  from: probability
  predict: argmin(sum(swap(predict() * costs)))
  params:
    costs: {default: [[0, 1], [1, 0]], from: [cost_table], about: "Rows are the true class and columns the prediction."}
  says: Pick the class with the lowest expected cost, which need not be the likeliest.
- when: {target: multiclass, goal: balanced}
  from: probability
  predict: argmax(predict() / shares)
  params:
    shares: {default: [0.9, 0.05, 0.05], above: 0, from: [class_shares / sum(class_shares)], about: "Each class's share of the training data."}
  says: Pick the class whose probability is highest relative to its share of the data.
- when: {target: ordinal, goal: median}
  from: probability
  predict: sum(cumsum(predict()) < 0.5)
  says: Pick the grade at which the cumulative probability reaches one half.
- when: {target: ordinal, goal: mean}
  from: probability
  predict: |
    chances = predict()
    sum(chances * index(chances))
  says: Average the grade numbers, which start from 0, by their probabilities.
- when: {target: numeric, cost_shape: per_unit}
  from: quantile
  predict: predict()
  says: Costs per unit make the best action a quantile, at the level cost_under / (cost_under + cost_over).
- when: {target: numeric, goal: median}
  from: quantile
  predict: predict(level=0.5)
  says: ""
- when: {target: ranking, goal: [top, cost]}
  from: order
  predict: predict()
  says: Sort each list by score, highest first.
- when: {target: above_zero, goal: ratio}
  from: median
  predict: predict()
  says: Quote the median, which is as often too high by a factor as too low.
