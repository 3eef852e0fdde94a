"""A report's figures, and its saved page."""
