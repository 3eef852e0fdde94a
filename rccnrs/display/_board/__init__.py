"""The decision board: Python counts, and the browser does the rest."""
