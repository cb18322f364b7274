"""The spec file: its model, and reading and writing it."""
