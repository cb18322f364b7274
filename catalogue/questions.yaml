# A condition maps answers to their allowed values; a list of conditions needs any one of them.
#   applies  when the answer makes sense at all      ask      when the wizard puts the question
#   binding  a loss must say that it handles any answer but the default
# An answer that is a list has an allowed value if any of its entries is one.
# The default, and "not sure", is the first choice that applies, unless the question is `required`.
groups:
  numeric: [real, positive, nonnegative, count, fraction, duration]
  unbounded: [real, positive, nonnegative, count, duration]
  above_zero: [positive, duration]
  categorical: [binary, multiclass, ordinal]
  tabular: [real, positive, nonnegative, count, fraction, duration, binary, multiclass, ordinal]
  read_off: [mean, beyond_mean]
  beyond_mean: [median, quantile, quantiles, interval, distribution, ratio, mode, cost, expectile, samples, mape, smape, rmsle, direction]
  shaped: [skewed, overdispersed, steady, extra_zeros, bounded, varying, long_tails, wear_out]
  grouped: [group_mean, group_total]
  partial: [lower_bound, upper_bound, interval, truncated]

steps:
  - What are you predicting?
  - What makes a prediction good?
  - Is there a natural probability model?
  - If not, what does a mistake cost?
  - Can that be trained on?
  - What stands in for it?
  - What does the loss mean?
  - Does it survive the edge cases?
  - Does it already exist, and does it work on your data?

questions:
  - key: target
    step: 1
    ask_as: What does one right answer look like?
    more: recommendations, text, regions, vectors, angles
    otherwise: recipe cannot design a loss for that. If an answer has several parts, design one for each. To see what a formula of your own means, run `recipe analyze FORMULA`.
    required: true
    choices:
      - {value: real, says: A number of either sign, example: "temperature, profit"}
      - {value: positive, says: An amount above zero, example: "price, delivery time"}
      - {value: nonnegative, says: An amount that is often zero, example: "claim cost, rainfall"}
      - {value: count, says: A count, example: "units sold, visits"}
      - {value: fraction, says: A share from 0 to 1, example: "conversion rate"}
      - {value: binary, says: Yes or no, example: "fraud, churn"}
      - {value: multiclass, says: One of several classes, example: "species, topic"}
      - {value: ordinal, says: One of several ordered grades, example: "1 to 5 stars, severity"}
      - {value: multilabel, says: "Tags, of which several may apply", example: "genres of a film"}
      - {value: duration, says: The time until something happens, example: "failure, cancellation"}
      - {value: angle, says: A direction or a point in a cycle, example: "bearing, time of day", is_rare: true}
      - {value: ranking, says: An order of items, example: "search, recommendations", is_rare: true}
      - {value: preference, says: A reply that people would prefer, example: "tuning a chat model", is_rare: true}
      - {value: embedding, says: A vector that finds similar items, example: "semantic search, faces", is_rare: true}
      - {value: sequence, says: A sequence of tokens, example: "text, a transcript", is_rare: true}
      - {value: mask, says: A region of an image, example: "an organ in a scan", is_rare: true}
      - {value: box, says: A box around an object, example: "object detection", is_rare: true}
      - {value: point_set, says: Points in no particular order, example: "a 3D scan", is_rare: true}

  - key: labels
    step: 1
    ask_as: What do you have as the right answer?
    binding: true
    choices:
      - {value: grades, says: A grade for each item, example: "judged useless to perfect", when: {target: ranking}}
      - {value: full_order, says: The whole order, example: "race results", when: {target: ranking}}
      - {value: clicks, says: Clicks on lists we showed, example: "top slots get seen more", when: {target: ranking}}
      - {value: views, says: Only what people viewed or bought, example: "no dislikes", when: {target: ranking}}
      - {value: matches, says: Only pairs that match, example: "question and answer", when: {target: embedding}}
      - {value: pairs, says: A better and a worse reply, example: "chosen and rejected", when: {target: preference}}
      - {value: pairs, says: Pairs marked alike or not, example: "duplicate or not", when: {target: embedding}}
      - {value: triplets, says: "An item, a match and a non-match", example: "mined negatives", when: {target: embedding}}
      - {value: classes, says: A class for each item, example: "whose face it is", when: {target: embedding}}
      - {value: scores, says: A similarity score for each pair, example: "from 0 to 1", when: {target: embedding}}
      - {value: thumbs, says: Single replies marked good or bad, example: "thumbs up or down", when: {target: preference}}
      - {value: scorer, says: A program that scores any reply, example: "unit tests, a reward model", when: {target: preference}}
      - value: exact
        says: The true answer for each example
        example: as recorded
        when: {target: [tabular, angle, multilabel, sequence, mask, box, point_set]}
      - {value: unaligned, says: "The tokens in order, but not when", example: "audio and its transcript", when: {target: sequence}}
      - {value: error_bar, says: A value with its own error bar, example: "lab measurements", when: {target: [real, positive, nonnegative]}}
      - {value: successes, says: Successes out of known tries, example: "3 clicks in 40 views", when: {target: [fraction, count]}}
      - {value: lower_bound, says: 'Sometimes only "at least this much"', example: "sold out, still running", when: {target: unbounded}}
      - {value: upper_bound, says: 'Sometimes only "at most this much"', example: "below a detection limit", when: {target: [real, positive, nonnegative, duration]}}
      - {value: interval, says: Only a range that it lies in, example: "income bands, between visits", when: {target: [real, positive, duration]}}
      - {value: truncated, says: Small cases are missing altogether, example: "claims below a deductible", when: {target: [real, positive, count, duration]}}
      - {value: [truncated, lower_bound], says: "Records start late, and some still run", example: "late entry", when: {target: duration}}
      - {value: [truncated, lower_bound], says: "Small ones missing, large ones capped", example: "claims", when: {target: positive}}
      - {value: competing, says: "Which of several endings came first, if any", example: "repaid or defaulted", when: {target: duration}}
      - {value: group_mean, says: Only each group's average, example: "a class's mean score", when: {target: [real, positive, nonnegative, fraction]}}
      - {value: group_total, says: Only each group's total, example: "a building's meter", when: {target: [real, positive, nonnegative, count]}}
      - {value: some_wrong, says: "Labels, but some are wrong", example: "crowd-sourced, scraped", when: {target: [binary, multiclass, preference]}}
      - {value: some_missing, says: "Labels, but some were never checked", example: "partly annotated", when: {target: [multilabel, mask]}}
      - {value: downsampled, says: Only a sample of the noes or zeros, example: "5% of non-clicks kept", when: {target: [binary, count, nonnegative]}}
      - {value: positives_only, says: Confirmed yeses and an unchecked pile, example: "known fraud", when: {target: binary}}
      - {value: soft, says: A probability for each class, example: "vote shares", when: {target: [binary, multiclass]}}
      - {value: teacher, says: A larger model's scores, example: "distillation", when: {target: [multiclass, ranking]}}
      # Accepted in a spec, and left out of the menu to keep it short.
      - {value: [truncated, lower_bound], when: {target: [real, count]}}
      - {value: [truncated, interval], when: {target: [real, above_zero]}}
      - {value: [truncated, competing], when: {target: duration}}
      - {value: [some_wrong, downsampled], when: {target: binary}}

  - key: keep_rate
    step: 1
    ask_as: What share of the noes or zeros did you keep?
    example: "0.05"
    applies: {labels: downsampled}
    required: true
    number: {above: 0, max: 1}

  - key: scores_all
    step: 1
    ask_as: Can the model score every item for each person, at every training step?
    binding: true
    applies: {labels: views}
    choices:
      - {value: false, says: "No, there are too many", example: "millions of items"}
      - {value: true, says: "Yes, so nothing need be sampled", example: "up to some 50,000", stated: every item can be scored}

  - key: noise_rate
    step: 1
    ask_as: About what share of the labels is wrong?
    example: "0.3"
    applies: {labels: some_wrong}
    number: {above: 0, below: 0.5}
    unsure: You were not sure how many labels are wrong, so the loss limits their pull and does not correct for them.

  - key: positive_share
    step: 1
    ask_as: About what share of the unchecked pile is really a yes?
    example: "0.2"
    applies: {labels: positives_only}
    required: true
    number: {above: 0, below: 1}

  - key: judged_by
    step: 2
    ask_as: Which metric?
    ask: never
    default_where: never
    otherwise: MAPE and sMAPE need amounts above zero. For any other metric, say what the prediction is for with `goal`.
    choices:
      - value: rmse
        says: RMSE or MSE
        is_validated: true
        when: {target: [numeric, ordinal]}
        implies: {goal: mean, errors: units, extremes: real}
        rewards: RMSE rewards the mean, and a few large misses decide it.
      - value: r2
        says: R²
        is_validated: true
        when: {target: [numeric, ordinal]}
        implies: {goal: mean, errors: units, extremes: real}
        rewards: R² is squared error against that of a constant, so it rewards the mean.
      - value: mae
        says: MAE
        is_validated: true
        when: {target: [numeric, ordinal]}
        implies: {goal: median, errors: units, extremes: real}
        rewards: MAE rewards the median. On skewed amounts that lies below the mean, so predictions add up to too little.
      - value: wape
        says: WAPE
        is_validated: true
        when: {target: [above_zero, nonnegative, count]}
        implies: {goal: median, errors: units, extremes: real}
        rewards: WAPE is MAE over the total, so it rewards the median. Where most values are zero, it rewards predicting zero.
      - value: mase
        says: MASE
        is_validated: true
        when: {target: numeric}
        implies: {goal: median, errors: units, extremes: real}
        rewards: MASE is MAE over each series' naive error, so it rewards the median. With several series, weight each row by one over that error.
      - value: mape
        says: MAPE
        is_validated: true
        when: {target: above_zero}
        implies: {goal: mape, errors: units, extremes: real}
        rewards: MAPE rewards forecasts that are too low, since a low one can be off by at most 100% and a high one by any amount.
      - value: smape
        says: sMAPE
        is_validated: true
        when: {target: above_zero}
        implies: {goal: smape, errors: units, extremes: real}
        rewards: sMAPE charges the same for double as for half, and little more for a far larger miss. It rewards a typical value, and ignores the tails.
      - value: rmsle
        says: RMSLE
        is_validated: true
        when: {target: [above_zero, nonnegative, count]}
        implies: {goal: rmsle, errors: units, extremes: real}
        rewards: RMSLE rewards the geometric mean of 1 + y, which lies below the mean, so predictions add up to too little.
      - value: pinball
        says: Pinball or quantile loss
        is_validated: true
        when: {target: numeric}
        implies: {goal: quantile, errors: units, extremes: real}
        rewards: Pinball loss rewards the quantile at its level.
      - value: crps
        says: CRPS
        is_validated: true
        when: {target: numeric}
        implies: {goal: samples, errors: units, extremes: real}
        rewards: CRPS rewards the true distribution. A set of scenarios comes closer to that the more of them it has.
      - value: log_loss
        says: Log loss
        when: {target: [categorical, multilabel]}
        implies: {goal: probability}
        rewards: Log loss rewards true probabilities, and one confident miss can cost any amount.
      - value: brier
        says: Brier score
        is_validated: true
        when: {target: [categorical, multilabel]}
        implies: {goal: probability}
        rewards: The Brier score rewards true probabilities, and hardly tells a chance of 1 in 100 from 1 in 10,000.
      - value: accuracy
        says: Accuracy
        is_validated: true
        when: {target: categorical}
        implies: {goal: label}
        rewards: Accuracy rewards the likeliest class, so a rare class may never be predicted.
      - value: balanced_accuracy
        says: Balanced accuracy
        is_validated: true
        when: {target: [binary, multiclass]}
        implies: {goal: balanced}
        rewards: Balanced accuracy rewards calling a class wherever it is likelier than usual, so rare classes get many false alarms.
      - value: f1
        says: F1
        is_validated: true
        when: {target: binary}
        implies: {goal: f_score}
        rewards: F1 ignores the true noes, and rewards a threshold below one half.
        rule: f1
      - value: macro_f1
        says: Macro F1
        when: {target: binary}
        implies: {goal: order}
        rewards: Macro F1 counts both classes alike, so it rewards calling the rare one more often than it is the likelier.
        rule: both_f1
      - value: macro_f1
        says: Macro F1
        when: {target: [multiclass, ordinal]}
        implies: {goal: probability}
        rewards: Macro F1 counts every class alike, so it rewards calling a rare one more often than it is the likeliest.
        rule: macro_f1
      - value: mcc
        says: Matthews correlation
        when: {target: binary}
        implies: {goal: order}
        rewards: MCC counts the mistakes on both classes. Where yeses are rare, it usually rewards a threshold well below one half.
        rule: mcc
      - value: weighted_kappa
        says: Quadratic weighted kappa
        when: {target: ordinal}
        implies: {goal: mean}
        rewards: This kappa charges each miss by its square, and rewards using the whole range of grades. So predict the average grade, and tune where to cut it, since plain rounding keeps too close to the middle.
        rule: kappa
      - value: roc_auc
        says: ROC area
        is_validated: true
        when: {target: [binary, multilabel]}
        implies: {goal: order}
        rewards: ROC area rewards the right order, and says nothing of whether the scores are probabilities.
      - value: average_precision
        says: Average precision
        when: {target: [binary, multilabel]}
        implies: {goal: order}
        rewards: Average precision rewards the right order, most of all at the top of the list.
      - value: recall_at_precision
        says: Recall at a precision
        when: {target: binary}
        implies: {goal: order}
        rewards: It rewards the right order, cut as far down as the precision allows. On new rows, precision falls on either side of that level.
        rule: recall
      - value: top_k
        says: Top-k accuracy
        when: {target: multiclass}
        implies: {goal: probability}
        rewards: Top-k accuracy rewards naming the k likeliest classes, in any order.
      - value: ndcg
        says: NDCG
        when: {target: ranking, labels: [grades, clicks, views]}
        implies: {goal: top}
        rewards: "NDCG rewards sorting by the expected gain, here 2**grade - 1. If yours takes the grade itself as the gain, answer `goal: order`."
      - value: mrr
        says: Mean reciprocal rank
        when: {target: ranking, labels: grades}
        implies: {goal: cost, cost_shape: formula, cost_formula: "-max(where(y > 0, 1 / rank(z), 0))"}
        rewards: MRR rewards putting first the item likeliest to be relevant, which is any grade above 0. How relevant it is does not count.
      - value: concordance
        says: Concordance index
        is_validated: true
        when: {target: duration}
        implies: {goal: order}
        rewards: Concordance rewards the right order of who ends first, and says nothing of when.
      - value: dice
        says: Dice
        when: {target: mask}
        implies: {goal: probability}
        rewards: Dice rewards marking pixels down to a chance of half the score that can be reached, so the best threshold differs from image to image.
        rule: dice
      - value: iou
        says: IoU
        when: {target: mask}
        implies: {goal: probability}
        rewards: IoU rewards marking pixels well below a chance of one half where a region is uncertain, so the best threshold differs from image to image.
        rule: iou
      - value: iou
        says: IoU
        when: {target: box}
        implies: {goal: overlap}
        rewards: IoU rewards overlap at any size, and is zero for every box that misses.

  - key: precision
    step: 2
    ask_as: At what precision?
    example: "0.9"
    applies: {judged_by: recall_at_precision}
    required: true
    number: {above: 0, below: 1}

  - key: goal
    step: 2
    instead: {key: judged_by, says: Score well on a given metric}
    ask_as: What will you do with the prediction?
    required: true
    choices:
      - {value: mean, says: "Add predictions up, or use one as an average", example: "weekly demand, expected claims", asked: the mean, when: {target: numeric}, suits_if: "Will predictions be added up, as into a budget or a forecast total?"}
      - {value: mean, says: Point the average way, example: "wind direction", asked: the mean direction, when: {target: angle}}
      - {value: median, says: Quote a typical value, example: "house price, lifetime", asked: the median, when: {target: numeric}, is_fallback: true}
      - {value: quantile, says: Set a level that is rarely exceeded, example: "safety stock, a deadline", asked: a quantile, when: {target: numeric}, suits_if: "Must the truth nearly always stay below it, or above it?"}
      - {value: ratio, says: Be within a small factor at any size, example: "2x off is always as bad", asked: small relative errors, when: {target: [above_zero, nonnegative, count]}}
      - {value: interval, says: Give a range that usually holds, example: "80% of the time", asked: an interval, when: {target: numeric}, suits_if: "Will you show a range, and not one number?"}
      - {value: probability, says: Know each ending's chance by a date, example: "default within a year", asked: each ending's chance, when: {labels: competing}}
      - {value: distribution, says: Know the chance of every value, example: "error bars, tail risk", asked: the whole distribution, when: {target: [numeric, angle]}}
      - {value: mode, says: Pick one of several valid answers, example: "left or right, never between", asked: one of the likely values, when: {target: [real, positive]}}
      - {value: direction, says: Tell only up from down, example: "will the price rise?", asked: the likelier sign, when: {target: real}, suits_if: "Does only its sign matter, and not its size?"}
      - {value: effect, says: Learn what a treatment changes, example: "an offer's uplift, a drug", asked: the treatment's effect, when: {target: numeric, labels: exact}, suits_if: &treats "Will you use it to choose who gets a treatment, an offer or a change?"}
      - {value: order, says: Sort by who ends first, example: "riskiest patients", asked: the order, when: {target: duration}, suits_if: "Will you only compare who is at more risk?"}
      - {value: distribution, means: probability, says: Know the chance of each grade, example: "chance of 5 stars", when: {target: ordinal}, suits_if: "Do you need the chance of each grade?"}
      - {value: median, says: Quote a typical grade, example: "as few grades off as possible", asked: the median grade, when: {target: ordinal}, is_fallback: true}
      - {value: mean, says: Quote an average grade, example: "3.7 stars", asked: the mean grade, when: {target: ordinal}, suits_if: "Will you average the grades, as in 3.7 stars?"}
      - {value: overlap, says: Overlap the true region, example: "Dice, IoU", asked: the best overlap, when: {target: [mask, box]}, is_fallback: true}
      - {value: probability, says: Read it as a chance or a rate, example: "risk scores, expected totals", asked: probabilities, when: {target: [binary, multiclass, multilabel]}, suits_if: "Will anyone read it as a percentage, or add the chances up?"}
      - {value: probability, says: "Read pixels as chances, or add them up", example: "a tumor's volume", asked: probabilities, when: {target: mask}, suits_if: "Will you add pixels up into an area or a volume?"}
      - {value: label, says: Be right as often as possible, example: "accuracy", asked: the likeliest label, when: {target: [categorical, multilabel, mask]}, is_fallback: true}
      - {value: cost, says: Act on it; some mistakes cost more, example: "stock, alerts, costly big misses", asked: the lowest cost, when: {target: [numeric, categorical, multilabel]}, suits_if: "Can you say what each kind of mistake costs?"}
      - {value: order, says: Sort examples by it, example: "ROC area", asked: the order, when: {target: [binary, multilabel]}, suits_if: "Will you only work down a sorted list?"}
      - {value: balanced, says: "Catch each class equally, rare or not", example: "average recall", asked: the best average recall, when: {target: [binary, multiclass]}, suits_if: "Does a rare class matter as much as a common one?"}
      - {value: f_score, says: Trade precision against recall, example: "F1", asked: the best F-score, when: {target: binary}}
      - {value: detection, says: Rank a few objects above a flood of background, example: "dense detectors", asked: the order, when: {target: [binary, multilabel]}}
      - {value: effect, says: Learn what a treatment changes, example: "an offer's uplift, a drug", asked: the treatment's effect, when: {target: binary, labels: exact}, suits_if: *treats}
      - {value: top, says: Get the first few places right, example: "NDCG, a short list", asked: the best top of the list, when: {target: ranking}, suits_if: "Do people see only the first few items?"}
      - {value: order, says: Get the whole order right, example: "every pair counts", asked: the order, when: {target: ranking}, is_fallback: true}
      - {value: probability, says: Know the chance that one beats another, example: "match odds", asked: win probabilities, when: {target: ranking, labels: full_order}}
      - {value: cost, says: Lower a cost of my own on the order, example: "reciprocal rank", asked: the lowest cost, when: {target: ranking, labels: grades}}
      - {value: policy, says: Tune the model toward better replies, example: "alignment", asked: a better policy, when: {target: preference}}
      - {value: reward, says: Train a model that scores replies, example: "a reward model", asked: a reward, when: {target: preference, labels: [pairs, some_wrong]}}
      - {value: similarity, says: Find similar items, example: "nearest neighbors", asked: similar items close together, when: {target: embedding}}
      - {value: distribution, means: probability, says: Write or transcribe sequences, example: "replies, transcripts", when: {target: sequence}}
      - {value: match, says: Reproduce the shape, example: "in any point order", asked: the same shape, when: {target: point_set}}
      - {value: other, says: None of these, example: "you can bring a formula", asked: something else}
      # Accepted in a spec, and left out of the menu to keep it short.
      - {value: expectile, asked: an expectile, when: {target: numeric}}
      - {value: quantiles, asked: several quantiles, when: {target: numeric}}
      - {value: samples, asked: a set of scenarios, when: {target: numeric}}
      - {value: mape, asked: the lowest MAPE, when: {target: above_zero}}
      - {value: smape, asked: the lowest sMAPE, when: {target: above_zero}}
      - {value: rmsle, asked: the lowest RMSLE, when: {target: [above_zero, nonnegative, count]}}
      - {value: probability, asked: probabilities, when: {target: [ordinal, sequence]}}
      - {value: probability, means: mean, when: {target: fraction}}
      - {value: probability, means: mean, when: {labels: successes}}
      - {value: probability, means: distribution, when: {target: duration}}
      - {value: distribution, means: probability, when: {target: [binary, multiclass, multilabel, mask]}}
      - {value: distribution, means: probability, when: {target: ranking, labels: full_order}}
      - {value: mean, means: probability, when: {target: binary}}
      - {value: label, means: probability, when: {target: sequence}}
      - {value: order, means: similarity, when: {target: embedding}}
      - {value: order, means: reward, when: {target: preference, labels: [pairs, some_wrong]}}
      - {value: probability, means: reward, when: {target: preference, labels: [pairs, some_wrong]}}

  - key: level
    step: 2
    ask_as: How often should the truth fall at or below the prediction?
    example: "0.9"
    applies: {goal: [quantile, expectile]}
    required: true
    number: {above: 0, below: 1}

  - key: levels
    step: 2
    ask_as: Which quantiles?
    example: 0.1, 0.5, 0.9
    applies: {goal: quantiles}
    required: true
    number: {above: 0, below: 1, axes: 1}

  - key: coverage
    step: 2
    ask_as: How often should the range hold?
    example: "0.8"
    applies: {goal: interval}
    number: {above: 0, below: 1}
    default: 0.8
    unsure: You were not sure how often the range should hold, so it is 80% of the time.

  - key: rare_share
    step: 2
    ask_as: What share of your examples is a yes?
    example: "0.02"
    applies: {target: [binary, multilabel, mask]}
    ask: {goal: balanced}
    required: {goal: balanced}
    number: {above: 0, below: 1}

  - key: class_shares
    step: 2
    ask_as: How common is each class, in class order? Counts or shares will do.
    example: 900, 50, 50
    applies: {target: [multiclass, ordinal]}
    ask: {goal: balanced}
    required: {goal: balanced}
    number: {above: 0, axes: 1}

  - key: errors
    step: 2
    ask_as: Do misses matter in units or in percent?
    binding: true
    applies: {target: above_zero}
    ask: {goal: [mean, median, cost], labels: exact}
    choices:
      - {value: units, says: In units, example: "10 off is as bad at 20 as at 2,000"}
      - {value: percent, says: In percent, example: "10% off is as bad at any size", stated: misses count in percent}

  - key: extremes
    step: 2
    ask_as: Are the most extreme values real?
    binding: true
    applies: {target: unbounded}
    ask: {goal: [mean, median], labels: exact, target: [real, above_zero]}
    choices:
      - {value: real, says: "Yes, they happen and they count", example: "a huge claim, a sales spike"}
      - {value: errors, says: "No, some are plain mistakes", example: "typos, sensor glitches", stated: extremes are mistakes}

  - key: largest_real
    step: 2
    ask_as: Above what value can a label only be a mistake?
    example: "50000"
    applies: {extremes: errors}
    ask: {goal: mean, target: [above_zero, nonnegative, count]}
    number: {above: 0}
    default: 1.0e+12
    default_where: {goal: mean, target: [above_zero, nonnegative, count]}
    unsure: You were not sure what cannot be a real value, so only labels above 1e12 are left out. A smaller mistake counts in full.

  - key: typical_error
    step: 2
    ask_as: How far off is an ordinary good prediction, in the target's own units?
    example: "2.5"
    applies: {target: numeric}
    ask: [{target: real, extremes: errors, goal: mean}, {labels: error_bar, goal: mean}]
    number: {above: 0}
    unsure: You were not sure how large an ordinary miss is, so it is taken as 1. Standardize the target, or let `recipe validate` suggest a value.

  - key: exposure
    step: 2
    ask_as: Did the rows have different amounts of time or size to build up?
    binding: true
    applies: {target: [count, nonnegative, positive]}
    ask: {goal: [mean, distribution], labels: [exact, downsampled], target: [count, nonnegative]}
    choices:
      - {value: false, says: "No, they are comparable", example: "one day each"}
      - {value: true, says: "Yes, and I want a rate", example: "policies of 2 to 12 months", stated: rows differ in exposure}

  - key: spread
    step: 3
    ask_as: Among rows that look alike, how do the outcomes spread?
    applies: {target: [numeric, angle]}
    ask:
      - {goal: distribution, labels: [exact, downsampled]}
      - {labels: [partial, competing], goal: read_off}
      - {labels: [error_bar, successes, grouped], goal: beyond_mean}
      - {labels: [upper_bound, interval], goal: order}
    choices:
      - {value: no_shape, says: "For single members, unknown", when: {labels: grouped}}
      - {value: compound, says: "As a sum of events, or zero with none", example: "claims, showers", when: {target: nonnegative, exposure: true, labels: [exact, downsampled]}}
      - {value: no_shape, says: I trust no textbook shape, example: "a risk for each period", when: {target: duration, labels: [exact, lower_bound, competing]}}
      - {value: skewed, says: With a long tail upward, example: "log-normal", when: {target: above_zero}}
      - {value: overdispersed, says: Far wider than the average suggests, example: "variance above the mean", when: [{target: count, labels: [exact, group_total, downsampled]}, {labels: successes}]}
      - {value: steady, says: Like independent arrivals or tries, example: "variance near the mean", when: [{target: count}, {labels: successes}]}
      - {value: overdispersed, says: Far wider than the average suggests, example: "variance above the mean", when: {target: count, labels: partial}}
      - {value: extra_zeros, says: With many zeros from a separate cause, example: "non-customers", when: [{target: count, labels: exact}, {target: nonnegative}]}
      - {value: compound, says: "As a sum of events, or zero with none", example: "claims, showers", when: {target: nonnegative, exposure: false, labels: [exact, downsampled]}}
      - {value: steady_with_zeros, says: "Like arrivals, but for such zeros", example: "zero-inflated Poisson", when: {target: count, labels: exact}}
      - {value: bounded, means: overdispersed, when: {target: fraction, labels: successes}}
      - {value: bounded, says: "In one hump, never exactly 0 or 1", example: "beta", when: {target: fraction, labels: [exact, group_mean]}}
      - {value: circular, says: In one hump around a direction, example: "von Mises", when: {target: angle}}
      - {value: varying, says: "In a bell, wider for some inputs", example: "Gaussian", when: {target: [real, positive]}}
      - {value: varying, says: "In a bell, well above zero", example: "Gaussian", only_if_stated: true, when: [{target: nonnegative}, {target: count, labels: lower_bound}]}
      - {value: heavy_tails, says: "In a bell, with frequent far-out values", example: "Student-t", when: {target: real, labels: exact}}
      - {value: long_tails, says: In a bell with somewhat wider tails, example: "logistic", when: {target: real}}
      - {value: several_peaks, says: In separate clusters, example: "a mixture", when: {target: [real, positive], labels: exact}}
      - {value: wear_out, says: Risk rises or falls steadily with age, example: "Weibull", when: {target: above_zero}}
      - {value: early_peak, says: "Risk rises, then falls", example: "log-logistic", when: {target: duration}}

  - key: prior
    step: 3
    ask_as: Do you believe anything about the model's weights before seeing the data?
    binding: true
    ask: {target: tabular, origin: likelihood}
    at_review: true
    choices:
      - {value: none, says: "No, let the data decide", example: "usual with plenty of data"}
      - {value: small, says: They are all small, example: "Gaussian prior, ridge", stated: weights are small, cost: sum(weights**2) / (2 * prior_scale**2)}
      - {value: sparse, says: Most are zero, example: "Laplace prior, lasso", stated: most weights are zero, cost: sum(abs(weights)) / prior_scale}
      - {value: tuned, says: "Shrink them, by as much as validates best", example: "weight decay", stated: weights are shrunk}

  - key: prior_scale
    step: 3
    ask_as: How large is a typical weight, with standardized features?
    example: "0.5"
    applies: {prior: [small, sparse, tuned]}
    ask: {prior: [small, sparse]}
    number: {above: 0}
    unsure: You were not sure how large a typical weight is, so it is taken as 1.

  - key: cost_shape
    step: 4
    ask_as: How does a mistake cost you?
    applies: {goal: cost}
    choices:
      - value: per_unit
        says: So much for each unit off
        example: lost margin, spoiled stock
        when: {target: numeric}
        cost: where(y > z, cost_under * (y - z), cost_over * (z - y))
      - value: squared
        says: Twice the miss costs four times as much
        example: imbalance charges
        when: {target: numeric}
        cost: where(y > z, cost_under, cost_over) * (y - z)**2
      - value: exponential
        says: One direction explodes, the other is steady
        example: overloading a dam
        when: {target: real}
        cost: expm1(steepness * (z - y)) - steepness * (z - y)
      - value: worst_case
        says: One large miss is a disaster
        example: small ones are harmless
        when: {target: numeric}
        cost: (y - z)**4
      - {value: worst_share, says: Only the worst few misses count, example: "the worst 5%, CVaR", when: {target: numeric}}
      - value: wrong_sign
        says: The wrong sign costs far more
        example: a rise called as a fall
        when: {target: real}
        caution: The prediction is a bet, and no longer an expected value. Where the direction is in doubt, the cheapest bet is zero or close to it.
        cost: |
          along = where(y == 0, abs(z), sign(y) * z)
          relu(abs(y) - relu(along)) + cost_overshoot * relu(along - abs(y)) + cost_wrong_sign * relu(-along)
      - value: tolerance
        says: Close enough is a hit, all else a miss
        example: within 5 minutes
        when: {target: numeric}
        cost: abs(y - z) > tolerance
      - value: ceiling
        says: Above some level, all values are alike
        example: only small shares matter
        when: {target: numeric}
        cost: (min(y, ceiling) - min(z, ceiling))**2
      - {value: fixed, says: So much per miss and per false alarm, example: "10 to 1", when: {target: binary}}
      - {value: per_tag, says: "So much per miss and per false alarm, for each tag", when: {target: multilabel}}
      - {value: table, says: By a table of every confusion, example: "truth by prediction", when: {target: [multiclass, ordinal]}}
      - value: per_row
        says: By amounts that differ from row to row
        example: each item's own margin
        when: {target: [numeric, binary]}
        cost: where(y > z, under_cost * (y - z), over_cost * (z - y))
      - {value: formula, says: By a formula of my own, example: "in y and z", when: {target: [numeric, ranking]}}

  - key: cost_under
    step: 4
    ask_as: What does it cost to be too low by one unit, or one percent?
    example: "3"
    applies: {cost_shape: [per_unit, squared]}
    required: true
    number: {above: 0}

  - key: cost_over
    step: 4
    ask_as: And to be too high by as much?
    example: "1"
    applies: {cost_shape: [per_unit, squared]}
    required: true
    number: {above: 0}

  - key: worst_share
    step: 4
    ask_as: What share of the misses counts, from the largest down?
    example: "0.05"
    applies: {cost_shape: worst_share}
    required: true
    number: {above: 0, below: 1}

  - key: cost_wrong_sign
    step: 4
    ask_as: If falling short by one unit costs 1, what does a unit on the wrong side of zero cost?
    example: "10"
    applies: {cost_shape: wrong_sign}
    required: true
    number: {min: 1}

  - key: cost_overshoot
    step: 4
    ask_as: And a unit too far, in the right direction?
    example: "1.5"
    applies: {cost_shape: wrong_sign}
    required: true
    number: {above: 0}

  - key: steepness
    step: 4
    ask_as: How fast does it explode, per unit? Above 0 if too high is the danger, below 0 if too low.
    example: "0.5"
    applies: {cost_shape: exponential}
    required: true
    number: {nonzero: true}

  - key: tolerance
    step: 4
    ask_as: How close is close enough? If misses count in percent, write it as 10%.
    example: "5"
    applies: {cost_shape: tolerance}
    required: true
    number: {above: 0}

  - key: ceiling
    step: 4
    ask_as: Above what level are all values alike?
    example: "0.25"
    applies: {cost_shape: ceiling}
    required: true
    number: {}

  - key: cost_miss
    step: 4
    ask_as: What does missing a yes cost?
    example: "10"
    applies: {cost_shape: fixed}
    required: true
    number: {above: 0}

  - key: cost_false_alarm
    step: 4
    ask_as: And a false alarm?
    example: "1"
    applies: {cost_shape: fixed}
    number: {above: 0}
    default: 1
    unsure: You were not sure what a false alarm costs, so it is taken as 1.

  - key: miss_costs
    step: 4
    ask_as: What does missing each tag cost, in the order of the tags?
    example: 10, 3, 1
    applies: {cost_shape: per_tag}
    required: true
    number: {above: 0, axes: 1}

  - key: false_alarm_costs
    step: 4
    ask_as: And a false alarm on each?
    example: 1, 1, 2
    applies: {cost_shape: per_tag}
    required: true
    number: {above: 0, axes: 1}

  - key: cost_table
    step: 4
    ask_as: Type the costs, one row for each true class and one column for each prediction.
    example: 0, 1, 2; 5, 0, 1; 20, 5, 0
    applies: {cost_shape: table}
    required: true
    number: {axes: 2}

  - key: cost_formula
    step: 4
    ask_as: Type the cost of predicting z when the truth is y.
    example: where(y > z, 3 * (y - z), (z - y)**2)
    applies: {cost_shape: formula}
    required: true
    text: true

  - key: class_count
    step: 1
    ask_as: How many classes, grades or periods are there?
    example: "5"
    applies: {target: [multiclass, ordinal, duration]}
    ask: never
    number: {min: 2, max: 1000000, whole: true}

  - key: current
    step: 9
    ask_as: What are you using now? Give its name or a formula.
    example: mae
    ask: never
    text: true
