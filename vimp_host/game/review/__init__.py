"""Reads a game's source for what would be ignored in silence. It only warns, as 0.1 ran such games."""
