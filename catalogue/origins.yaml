# The book's six tags. A tag follows the derivation, so one formula can earn different ones.
likelihood:
  tag: derived from likelihood
  meaning: It is minus the log-probability of the data under a stated distribution.
bayesian:
  tag: derived from Bayesian/MAP reasoning
  meaning: It is a likelihood plus a belief about the weights, held before seeing the data.
decision:
  tag: derived from decision theory
  meaning: It is the cost of acting on the prediction, so its minimizer is the best action.
surrogate:
  tag: surrogate/relaxation
  meaning: It stands in for a cost that cannot be trained on, and gives something up to do so.
heuristic:
  tag: heuristic/design choice
  meaning: It was chosen for how it behaves. No probability model or cost implies it.
hybrid:
  tag: hybrid
  meaning: It joins more than one of the other kinds of reasoning.
