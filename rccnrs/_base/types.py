"""Short names for the kinds of array that the package passes around."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[Any]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float64]
Ints = NDArray[np.int32]
Positions = NDArray[np.intp]
Table: TypeAlias = "pd.DataFrame | Array"
