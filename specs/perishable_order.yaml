version: 1
problem: Tomorrow's order of a product that spoils in a day.
answers:
  target: positive
  goal: cost
  errors: units
  cost_shape: per_unit
  cost_under: 3 # lost margin
  cost_over: 1 # thrown away
design:
  loss: pinball
  params:
    level: 0.75
  formula: |-
    r = y - z
    r * (level - (r < 0))
  outputs:
    z: []
  predict: z
  origin: derived from decision theory
  minimizer: the quantile at `level`
  output: z is the prediction itself, with no activation.
  decision: Costs per unit make the best action a quantile, at the level cost_under / (cost_under + cost_over).
  tuning:
    level: How often the truth should fall at or below the prediction.
  built_in:
    - 'scikit-learn: HistGradientBoostingRegressor(loss="quantile", quantile=0.75)'
    - 'xgboost: objective=''reg:quantileerror'', quantile_alpha=0.75'
    - 'lightgbm: objective=''quantile'', alpha=0.75'
  assumptions:
    - Each side's cost grows in proportion to the miss.
  breaks:
    - A level near 0 or 1 is learned from the few rows beyond it.
    - 'Quantiles do not add up: a sum of daily predictions is not that quantile of the week''s total.'
    - Its gradient is right, but it has a kink (a corner, where the slope jumps).
  steps:
    - '1. What are you predicting? An amount above zero (target: positive).'
    - '2. What makes a prediction good? Act on it; some mistakes cost more (goal: cost). In units (errors:
      units).'
    - 3. Is there a natural probability model? No likelihood alone gives this loss.
    - '4. If not, what does a mistake cost? So much for each unit off (cost_shape: per_unit). cost_under:
      3. cost_over: 1. Costs per unit make the best action a quantile, at the level cost_under / (cost_under
      + cost_over). Charging `level` per unit too low and 1 - `level` per unit too high makes that quantile
      the cheapest action.'
    - '5. Can that be trained on? Yes: its gradient is right, but it has a kink (a corner, where the slope
      jumps).'
    - '6. What stands in for it? Not needed: nothing has to stand in for it.'
    - '7. What does the loss mean? It recovers the quantile at `level`. Its origin: derived from decision
      theory.'
    - '8. Does it survive the edge cases? See the checklist. Known limits: gradient.'
    - '9. Does it already exist, and does it work on your data? It exists: loss-functions-lab, chapter
      8. Libraries have it built in. `recipe validate` tries it on your data.'
  alternatives: []
  checklist:
    - check: minimizer
      expects: Training arrives at the lowest cost.
    - check: gradient
      expects: The gradient is the value's slope, and is not zero almost everywhere.
    - check: perfect
      expects: No wrong prediction scores better than a right one.
    - check: confidently_wrong
      expects: A worse miss costs more, and no clip kills its gradient.
    - check: outlier
      expects: If extremes are mistakes, one wild label has a bounded effect.
    - check: imbalance
      expects: Probabilities and decisions hold with a class at 1:10,000.
    - check: label_noise
      expects: If labels are noisy, the flips are corrected or their pull fades.
    - check: extreme_logits
      expects: It is finite and accurate out to ±10,000, in float32 and float64.
    - check: degenerate
      expects: Zeros, ties and empty sets give finite values and right gradients.
  fingerprint: v2-08a0d857d8-44136fa355-30b03923af
