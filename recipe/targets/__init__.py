"""What each kind of target looks like, and inputs that stress it."""
