"""The formula language: parse it, differentiate it, run it with numpy, rewrite it, print it."""
