"""Step 9: try a loss and its rivals on the user's own data."""
