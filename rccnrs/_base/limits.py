"""The stated limits. The reference page "Limits and speed" gives their reasons."""

MAX_ROWS = 2_000_000
MAX_COLUMNS = 100_000
MAX_CLASSES = 10_000
# Whole numbers with up to this many values (months, grades, codes) are categories.
MAX_NOMINAL_INTEGERS = 12


def check_class_limit(name: str, n_classes: int) -> None:
    if n_classes > MAX_CLASSES:
        raise ValueError(
            f"{name} has {n_classes:,} distinct labels, and the limit is "
            f"{MAX_CLASSES:,}. If they are continuous scores or amounts, apply a "
            "cut-off first or cut them into classes with "
            "pandas.qcut(y, 4, labels=False). Otherwise merge the rare classes."
        )


def check_training_limits(n_rows: int, n_columns: int) -> None:
    if n_rows > MAX_ROWS or n_columns > MAX_COLUMNS:
        raise ValueError(
            f"X has {n_rows:,} rows and {n_columns:,} columns, but the limits are "
            f"{MAX_ROWS:,} and {MAX_COLUMNS:,}: fitting compares every pair of rows. "
            "Fit on a sample; predict takes any number of rows."
        )
