- id: recipe-check
  name: recipe check
  description: Measure that each loss spec still means what it asks for.
  entry: recipe check
  language: python
  files: (^|/)specs/.*\.ya?ml$
