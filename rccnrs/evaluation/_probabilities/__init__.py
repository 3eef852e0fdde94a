"""Scores that are meant as probabilities: calibration, losses and net benefit."""
