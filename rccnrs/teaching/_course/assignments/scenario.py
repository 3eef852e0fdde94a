"""What a seed decides about an assignment."""

from typing import Any, NamedTuple

import pandas as pd


class Scenario(NamedTuple):
    tables: dict[str, pd.DataFrame]  # The data, by the name of its file.
    facts: dict[str, Any]  # What the text and the hidden tests need to know of them.
