name: Connectionist temporal classification
source: Graves et al. (2006); torch, ctc_loss
origin: likelihood
derivation: The transcript's probability is summed over every way of laying it along the frames in order.
targets: [sequence]
formula: ctc(log_softmax(z), y, mask)
predicts: {probability: softmax(z)}
output: z holds logits for each frame. Token 0 is the blank and also pads y. To decode, take each frame's top token, merge repeats and drop blanks.
minimizer: the probability of each transcript
assumptions:
  - There are at least as many frames as tokens, plus one for each repeated token.
  - Given the input, frames are independent of each other.
breaks:
  - A transcript too long for its frames has an infinite loss.
  - Its spikes say little about when a token was spoken.
claims: {convex: false, smooth: true}
fits:
  - {labels: unaligned, goal: probability, rank: 1}
