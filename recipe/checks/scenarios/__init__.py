"""For each target: populations, how they were observed, and what a right prediction is."""
