"""Reports: every measure with its interval, ending in a decision."""
