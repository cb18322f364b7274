"""What each kind of target looks like: its domain, and how to be typical, right, wrong or degenerate on it."""
