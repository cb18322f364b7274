name: Distillation loss
aliases: [distillation_kl, knowledge_distillation]
source: Hinton, Vinyals and Dean (2015)
origin: hybrid
derivation: It is the likelihood of the teacher's probabilities, with both models softened by design so that near misses show.
targets: [multiclass]
formula: |
  log_teacher = log_softmax(teacher / temperature)
  temperature**2 * sum(times(exp(log_teacher), log_teacher - log_softmax(z / temperature)))
params:
  temperature: {default: 2, above: 0, about: "Higher values pass on more about the unlikely classes. 2 to 5 is usual."}
predicts: {probability: softmax(z)}
output: z holds the student's logits. Use no temperature when predicting.
minimizer: the teacher's logits, up to a shift
assumptions:
  - The teacher is right often enough to be worth copying.
breaks:
  - The student inherits the teacher's mistakes and miscalibration.
claims: {convex: true, smooth: true}
fits:
  - {labels: teacher, goal: [probability, label, cost, balanced], rank: 1}
