"""Typed configuration: reading it, merging its layers, and saying what is wrong with it."""
