"""Load and validate the YAML catalogue: questions, origins, objectives, modifiers and decision rules."""
