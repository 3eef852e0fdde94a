"""Results as plain data, and how today's differ from those of a release."""

import dataclasses

import numpy as np
import pandas as pd


def as_data(result):
    """A result as lists, dicts, numbers and text. A model is its type."""
    if hasattr(result, "fit"):
        return type(result).__name__
    if dataclasses.is_dataclass(result):
        names = [field.name for field in dataclasses.fields(result)]
        return {name: as_data(getattr(result, name)) for name in names}
    if isinstance(result, pd.Series):
        return as_data(result.to_frame("values"))
    if isinstance(result, pd.DataFrame):
        columns = {name: column.tolist() for name, column in result.items()}
        return as_data({"index": result.index.tolist()} | columns)
    if isinstance(result, dict):
        return {str(name): as_data(value) for name, value in result.items()}
    if isinstance(result, np.ndarray | np.generic):
        return as_data(result.tolist())
    if isinstance(result, list | tuple):
        return [as_data(part) for part in result]
    if callable(result):  # A formula, whose name would hold its address in memory.
        return "function"
    if pd.isna(result):
        return None
    if isinstance(result, float):
        return float(f"{result:.9g}")
    return result if isinstance(result, int) else str(result)


def differences(released, today, where=""):
    """Where today's data lacks or changes something. It may add names."""
    if isinstance(released, dict) and isinstance(today, dict):
        for name, value in released.items():
            yield from differences(value, today.get(name, "absent"), f"{where}.{name}")
    elif isinstance(released, list) and isinstance(today, list):
        if len(released) != len(today):
            yield f"{where} had {len(released)} items, and has {len(today)}"
        for position, pair in enumerate(zip(released, today, strict=False)):
            yield from differences(*pair, f"{where}[{position}]")
    elif isinstance(released, float) and isinstance(today, float | int):
        if not np.isclose(released, today, rtol=1e-5, atol=1e-8):
            yield f"{where} was {released}, and is {today}"
    elif released != today:
        yield f"{where} was {released!r}, and is {today!r}"
