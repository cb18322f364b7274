"""Test someone's own implementation of a loss."""
