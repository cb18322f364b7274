"""Design a machine-learning loss, and measure that it means what you asked for."""
