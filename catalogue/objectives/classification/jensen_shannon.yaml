name: Jensen-Shannon divergence
aliases: [js, jsd]
source: Lin (1991), divergence measures based on the Shannon entropy
origin: heuristic
derivation: Student and teacher are each compared with their even mixture, so the loss is symmetric and never above log 2.
targets: [multiclass]
formula: |
  log_student = log_softmax(z)
  log_teacher = log_softmax(teacher)
  log_mixed = logaddexp(log_student, log_teacher) - log(2)
  from_student = times(exp(log_student), log_student - log_mixed)
  sum(from_student + times(exp(log_teacher), log_teacher - log_mixed)) / 2
predicts: {probability: softmax(z)}
output: z holds the student's logits. For a teacher that gives probabilities, pass their logs.
minimizer: the teacher's probabilities
assumptions:
  - The student can tell apart whatever the teacher does. Where it cannot, it does not give the teacher's average.
breaks:
  - Where the student is confidently wrong, the gradient fades away.
claims: {convex: false, smooth: true}
fits:
  - {labels: teacher, goal: [probability, label, cost, balanced], rank: 3}
