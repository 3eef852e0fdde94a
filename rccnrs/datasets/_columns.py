"""The type of one column of a file, and the signs that it is not what it seems."""

import re
from collections.abc import Hashable

import pandas as pd

from .._base.limits import MAX_NOMINAL_INTEGERS
from .._base.matching import look_alikes, show_look_alikes
from .._base.warn import warn_caller
from ._parsing import MISSING

_FEWEST_ROWS_FOR_ID = 10
# How R, spreadsheets and databases write a missing value.
MISSING_ELSEWHERE = {"na", "n/a", "#n/a", "nan", "null", "<na>", "\\n", "."}

_MONEY = "[$€£¥₹₩₽￥元]"
_NUMBER_WITH_COMMA = r"[-+]?\d[\d.,]*"
# A number with a currency, a percent sign, a unit, brackets, or spaces in it.
_DRESSED_NUMBER = (
    rf"[-+−(]?(?:[A-Z]{{0,2}}{_MONEY} ?|[A-Z]{{3}} )?[-+−]?"
    r"(?P<digits>\d[\d.,'’ ]*\d|\d)"
    rf"(?P<unit> ?{_MONEY}| ?[%％]| ?°[CF]?| ?[A-Za-z]{{1,3}})?[-)]?"
)
_DATE = (
    r"(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}|\d\d?/\d\d?/\d\d"
    r"|\d\d?[ -][A-Z][a-z]{2,8}[ -]\d{2,4}|[A-Z][a-z]{2,8} \d\d?, \d{4})"
    r"(?:[ T].*)?"
)


def infer_type(column: pd.Series) -> pd.Series:
    """The type that pandas would have found without the spaces and empty rows."""
    column = column.infer_objects()
    if pd.api.types.infer_dtype(column) in ("string", "mixed", "mixed-integer"):
        numbers = pd.to_numeric(column, errors="coerce")
        words = column[numbers.isna()].dropna().astype(str)
        if len(words):
            _refuse_decimal_commas(column.name, words)
            _refuse_dressed_numbers(column.name, words)
            _check_words_among_numbers(column.name, words, numbers)
            _warn_of_dates(column.name, words)
            return column
        column = numbers
    if column.dtype.kind == "f" and ((column % 1 == 0) & (column.abs() < 2**53)).all():
        return column.astype("int64")
    return column


def _or_as_text(name: Hashable) -> str:
    return f"If they are categories, pass dtype={{{name!r}: str}}."


def _refuse_decimal_commas(name: Hashable, words: pd.Series) -> None:
    has_comma = words.str.fullmatch(_NUMBER_WITH_COMMA) & words.str.contains(",")
    if has_comma.mean() > 0.5:
        raise ValueError(
            f"Column {name!r} holds numbers with a comma, such as "
            f'{words[has_comma].iloc[0]!r}. Pass decimal="," for a decimal comma, or '
            f'thousands=",". {_or_as_text(name)}'
        )


def _refuse_dressed_numbers(name: Hashable, words: pd.Series) -> None:
    evenly_spaced = words.str.replace("[\u00a0\u2009\u202f]", " ", regex=True)
    parts = evenly_spaced.str.extract(f"^{_DRESSED_NUMBER}$")
    is_amount = parts["digits"].notna() & ~words.str.fullmatch(_DATE)
    if is_amount.mean() <= 0.5:
        return
    amounts, parts = words[is_amount], parts[is_amount]
    if not _are_amounts(amounts, parts["digits"], parts["unit"].fillna("")):
        return
    raise ValueError(
        f"Column {name!r} holds numbers with a sign, a unit or a separator, such as "
        f"{amounts.iloc[0]!r}. Save them as plain numbers, such as 0.893 for 89.3%. "
        "If a mark parts the thousands, pass it as thousands=. Or pass "
        f"converters={{{name!r}: a function from that text to a float}}. "
        f"{_or_as_text(name)}"
    )


def _are_amounts(words: pd.Series, digits: pd.Series, units: pd.Series) -> bool:
    """Whether they are measurements, and not a few price bands or codes like "12A"."""
    # Digits in uneven groups are a version, an address or a telephone number.
    if not digits.str.fullmatch(r"\d+(?:[.,'’ ]\d{3})*(?:[.,]\d+)?").all():
        return False
    has_fractions = digits.str.contains(r"[.,]").any()
    is_lettered = units.str.fullmatch("[A-Za-z]+").any()
    if is_lettered and (units.nunique() > 1 or not has_fractions):
        return False
    n_distinct = words.nunique()
    is_varied = n_distinct > MAX_NOMINAL_INTEGERS or n_distinct > max(2, len(words) / 2)
    # A few sizes that keep recurring, such as "0.5 l" and "1 l", are categories.
    are_sizes = (
        n_distinct <= min(5, len(words) / 2) and not words.str.contains(_MONEY).any()
    )
    return bool(is_varied or (has_fractions and not is_lettered and not are_sizes))


def _check_words_among_numbers(
    name: Hashable, words: pd.Series, numbers: pd.Series
) -> None:
    strays = words.unique()[:5].tolist()
    message = (
        f"Column {name!r} holds numbers, but also {strays}. If those mean missing, "
        f"pass na_values={[*MISSING, *strays]}. {_or_as_text(name)}"
    )
    is_measured = numbers.nunique() > MAX_NOMINAL_INTEGERS or (numbers % 1 > 0).any()
    if is_measured and numbers.nunique() > words.nunique():
        raise ValueError(message)
    # A few codes work as categories either way, so this is only a warning.
    if numbers.notna().any() and words.str.lower().isin(MISSING_ELSEWHERE).all():
        warn_caller(message)


def _warn_of_dates(name: Hashable, words: pd.Series) -> None:
    is_date = words.str.fullmatch(_DATE)
    if is_date.mean() > 0.9 and words.nunique() > MAX_NOMINAL_INTEGERS:
        warn_caller(
            f"Column {name!r} holds dates, such as {words[is_date].iloc[0]!r}, but "
            f"each is read as an unrelated category. Pass parse_dates={[name]}, and "
            f"its date_format. {_or_as_text(name)}"
        )


def warn_of_missing_class(labels: pd.Series) -> None:
    """Warn of a class such as "NA", unless it is one of a set of codes like "EU"."""
    classes = [label for label in labels.unique() if isinstance(label, str)]
    marks = [label for label in classes if label.lower() in MISSING_ELSEWHERE]
    others = [label for label in classes if label not in marks]
    are_codes = marks == ["NA"] and all(re.fullmatch("[A-Z]{2,5}", c) for c in others)
    is_numeric = pd.to_numeric(pd.Series(others), errors="coerce").notna().all()
    if marks and not are_codes and not is_numeric:  # Numbers have their own warning.
        warn_caller(
            f"Column {labels.name!r} has the class {marks[0]!r}. If that means "
            f"missing, pass na_values={[*MISSING, *marks]} and drop_unlabeled=True. "
            f"{_or_as_text(labels.name)}"
        )


def warn_of_slips(column: pd.Series) -> None:
    """Warn of a column of IDs, and of categories that look the same."""
    distinct = column.dropna().drop_duplicates()
    if _looks_like_an_id(column, distinct):
        warn_caller(
            f"Column {column.name!r} looks like an ID: nearly every row has its own "
            "value. If it is one, drop it before fitting."
        )
    alike = look_alikes(distinct) if column.dtype.kind == "O" else []
    if alike:
        warn_caller(
            f"Column {column.name!r} has categories that differ only in letter case, "
            f"or in ways that are hard to see: {show_look_alikes(alike)}. They are "
            "kept apart. If they are the same, merge them with .replace()."
        )


def _looks_like_an_id(column: pd.Series, distinct: pd.Series) -> bool:
    if len(distinct) <= 0.95 * len(column) or column.dtype.kind not in "iuO":
        return False
    if str(column.name).startswith("Unnamed: "):  # Row numbers, from R or pandas.
        return True
    if len(column) < _FEWEST_ROWS_FOR_ID:
        return False
    if column.dtype.kind == "O":
        return not distinct.astype(str).str.fullmatch(_DATE).all()
    # Incomes are distinct too. IDs are in order, or close together, or of one length.
    lengths = distinct.astype(str).str.len()
    return bool(
        distinct.is_monotonic_increasing
        or distinct.max() - distinct.min() < 2 * len(distinct)
        or (lengths.nunique() == 1 and lengths.iloc[0] >= 7)
        or re.search(r"(\b|_)(id|ID|key|no|number)$|[a-z]I[dD]$", str(column.name))
    )
