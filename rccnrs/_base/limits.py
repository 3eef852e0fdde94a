"""The stated limits. The reference page "Limits and speed" gives their reasons."""

MAX_ROWS = 2_000_000
MAX_COLUMNS = 100_000
MAX_CLASSES = 10_000
# Whole numbers with up to this many values (months, grades, codes) are categories.
MAX_NOMINAL_INTEGERS = 12
# A report compares every pair of models, and has lines for every subgroup and class.
MAX_MODELS = 200
MAX_SUBGROUPS = 100
MAX_REPORTED_CLASSES = 1_000
MAX_RESAMPLES = 100_000
MOST_LINES_NAMED = 10


def check_limit(name: str, count: int, limit: int, things: str, remedy: str) -> None:
    if count > limit:
        raise ValueError(
            f"{name} has {count:,} {things}, and the limit is {limit:,}. {remedy}"
        )


def check_model_limit(name: str, n_models: int) -> None:
    remedy = "Compare a shortlist. If the rows are the models, transpose the table."
    check_limit(name, n_models, MAX_MODELS, "models", remedy)


def check_class_limit(name: str, n_classes: int) -> None:
    remedy = (
        "If they are continuous scores or amounts, apply a cut-off first or cut them "
        "into classes with pandas.qcut(y, 4, labels=False). Otherwise merge the rare "
        "classes."
    )
    check_limit(name, n_classes, MAX_CLASSES, "distinct labels", remedy)


def check_training_limits(n_rows: int, n_columns: int) -> None:
    if n_rows > MAX_ROWS or n_columns > MAX_COLUMNS:
        raise ValueError(
            f"X has {n_rows:,} rows and {n_columns:,} columns, but the limits are "
            f"{MAX_ROWS:,} and {MAX_COLUMNS:,}. Fit on a sample; predict takes any "
            "number of rows."
        )
