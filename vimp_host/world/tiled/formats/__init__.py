"""Reads Tiled's files as they are, with no thought of what they mean to a game."""
