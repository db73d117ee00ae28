"""Maps, levels, physics and navigation."""
