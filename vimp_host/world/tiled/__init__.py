"""Turns maps drawn in the Tiled editor into map objects."""
