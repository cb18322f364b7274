"""The questions and answers in a terminal."""
