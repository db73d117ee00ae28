"""For an author: a host that reloads on save, and mistakes explained at their line."""
