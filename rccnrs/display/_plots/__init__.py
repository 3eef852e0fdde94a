"""Matplotlib plots, and the look that they share."""
