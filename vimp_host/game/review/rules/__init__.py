"""One module for each family of warnings."""
