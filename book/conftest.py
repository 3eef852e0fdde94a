"""Lets `pytest --nbval book/` work with no further flag, in any copy of the book."""

from pathlib import Path


def pytest_configure(config):
    config.option.nbval_current_env = True
    config.option.nbval_sanitize_with = str(Path(__file__).with_name("nbval.cfg"))
