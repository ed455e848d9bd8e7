"""Keeps the catalogue and the photo folders in step, in both directions."""
