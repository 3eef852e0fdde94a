"""Confusion matrices, and the measures that follow from their counts."""
