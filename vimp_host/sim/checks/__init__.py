"""What a simulated match is checked for while it runs."""
