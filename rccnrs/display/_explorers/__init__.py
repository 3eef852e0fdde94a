"""A figure on a slider."""
