"""Drives the real room on a virtual clock: simulation, journals and replays."""
