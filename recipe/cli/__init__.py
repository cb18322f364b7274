"""The commands: thin, and the only place that prints. Heavy imports wait until a command runs."""
