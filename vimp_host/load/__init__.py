"""Finds how many rooms of a game one process can run, and what their ticks are spent on."""
