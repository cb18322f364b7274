name: Generalized IoU loss
source: Rezatofighi et al. (2019)
origin: surrogate
derivation: The cost is the overlap that the predicted box loses.
surrogate: {of: the overlap, breaks: flat wherever the boxes do not touch, pattern: margin relaxation, gives_up: being exactly the metric}
targets: [box]
uses: [iou]
formula: |
  hull_width = max(max(pick(z, 2), pick(z, 0)), pick(y, 2)) - min(pick(z, 0), pick(y, 0))
  hull_height = max(max(pick(z, 3), pick(z, 1)), pick(y, 3)) - min(pick(z, 1), pick(y, 1))
  hull = hull_width * hull_height
  iou() + (hull - iou_union()) / (hull + 1e-7)
predicts: {overlap: z}
output: z holds the corners x1, y1, x2, y2. Build them from a center and a positive size, so that they stay in order.
minimizer: a box with high expected overlap
assumptions:
  - A miss matters relative to the size of the box.
breaks:
  - A distant box first grows toward the true one, which is slow.
claims: {convex: false, smooth: false}
fits:
  - {goal: overlap, rank: 1}
