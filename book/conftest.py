"""Lets `pytest --nbval book/` work with no further flag, in any copy of the book."""

import os
from pathlib import Path


def pytest_configure(config):
    config.option.nbval_current_env = True
    config.option.nbval_sanitize_with = str(Path(__file__).with_name("nbval.cfg"))
    # The kernels inherit this, so a false claim is an error and not a note.
    os.environ["RCCNRS_STRICT_CLAIMS"] = "1"
