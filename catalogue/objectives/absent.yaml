# Well-known losses that have no page, and how each differs from the nearest one that does.
# Without a line here, such a name could be taken for a typo of a loss that means something else.
- names: [wape, wmape]
  hint: It is the sum of absolute errors over the sum of absolute true values, so `absolute_error` has the same best fit.
- names: [mase]
  hint: It is absolute error over that of a naive forecast, so on one series `absolute_error` has the same best fit.
- names: [rmsse, msse]
  hint: It is scaled by the error of a naive forecast, so on one series `squared_error` has the same best fit.
- names: [mdape, maape]
  hint: It takes the median, or the arctangent, of the percentage errors that `mape` averages.
- names: [mspe, rmspe]
  hint: It squares each miss relative to the true value. Write it as a formula, such as `((y - z) / y)**2`.
- names: [nrmse]
  hint: It is `rmse` divided by the range, mean or spread of the true values.
- names: [accuracy, sign_accuracy, directional_accuracy]
  hint: Higher accuracy is better, so it is not a loss. On yes or no labels it is one minus `zero_one`. For signs, write the formula `(y * z <= 0)`.
- names: [grpo]
  hint: The nearest is `clipped_policy_ratio`, which lacks GRPO's ratio for each token, its division of advantages by the group's standard deviation, and its KL penalty.
- names: [slic]
  hint: The nearest is `hinge_dpo`, which measures the gap against a reference policy and lacks SLiC's cross-entropy term.
- names: [cpo]
  hint: It is a pairwise logistic term with no reference policy, plus the chosen reply's likelihood. No page here is that sum.
- names: [coral]
  hint: For grades, the nearest is `ordinal_binary`. CORAL also needs a model whose logits are one shared score plus a bias for each boundary.
- names: [clip]
  hint: The nearest is `in_batch_infonce`, which matches in one direction only. CLIP averages both directions, and learns its temperature.
- names: [nt_xent, ntxent, simclr]
  hint: The nearest is `supervised_contrastive`, with the two views of each item as a class of their own.
- names: [arcface, sphereface]
  hint: Its margin is on the angle. The nearest is `margin_softmax`, whose margin is on the cosine.
- names: [listnet]
  hint: The nearest is `listwise_softmax`, which takes the labels as they are. For ListNet, pass it the softmax of each list's grades.
- names: [jaccard, soft_jaccard, soft_iou]
  hint: On masks, `dice` is the nearest, and `tversky` weights the two kinds of mistake apart. On boxes, use `iou`.
- names: [diou, ciou, eiou, siou]
  hint: It adds a penalty on the distance between the boxes' centers. The nearest is `giou`, whose penalty is on the box that encloses both.
- names: [focal_tversky]
  hint: It is `tversky` raised to a power.
- names: [zero_inflated_lognormal, ziln]
  hint: It is `hurdle` on the target `nonnegative`. On counts, `hurdle` is a Poisson model.
