"""Scores at every cut-off: their curves and areas, and the choice of a cut-off."""
