"""Training code for each framework, generated from the one formula."""
