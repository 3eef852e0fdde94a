"""The bundled tables: what each holds, and whose work it is."""

from dataclasses import dataclass
from importlib.resources import files
from textwrap import fill

import pandas as pd


@dataclass(frozen=True, repr=False)
class Description:
    """What a bundled table holds and whom to credit.

    Attributes
    ----------
    name : str
        The name that :func:`load` takes.
    summary : str
        What a row and its class are.
    creators : str
        Who collected and labelled the data.
    citation : str
        How to cite the table.
    licence : str
        The terms on which it is shared.

    Examples
    --------
    >>> from rccnrs.datasets import describe
    >>> about = describe("voting")
    >>> about.creators
    'Jeff Schlimmer, from the Congressional Quarterly Almanac'
    >>> about.licence
    'CC BY 4.0'
    """

    name: str
    summary: str
    creators: str
    citation: str
    licence: str = "CC BY 4.0"

    def __repr__(self) -> str:
        lines = [
            f"{self.name}: {self.summary}",
            f"Creators: {self.creators}",
            f"Citation: {self.citation}",
            f"Licence: {self.licence}",
        ]
        return "\n".join(fill(line, 80, subsequent_indent="  ") for line in lines)


def _uci(work: str, doi: str) -> str:
    return f"{work}. UCI Machine Learning Repository. doi:10.24432/{doi}"


_DESCRIPTIONS = [
    Description(
        "adult",
        "Working adults in a 1994 survey of the US Census Bureau, by whether they "
        "earned over 50,000 dollars a year. It is the UCI table's training part.",
        "Barry Becker and Ronny Kohavi",
        _uci("Becker, B. and Kohavi, R. (1996). Adult", "C5XW20"),
    ),
    Description(
        "car",
        "Every combination of six features of a car, rated by a decision model.",
        "Marko Bohanec and Vladislav Rajkovič",
        _uci("Bohanec, M. (1988). Car Evaluation", "C5JP48"),
    ),
    Description(
        "credit-g",
        "Loans that a German bank granted, rated as good or bad risks, with the bad "
        "ones heavily oversampled. Passing a bad risk costs 5, and refusing a good one "
        "costs 1.",
        "Hans Hofmann",
        _uci("Hofmann, H. (1994). Statlog (German Credit Data)", "C5NC77"),
    ),
    Description(
        "kr-vs-kp",
        "Chess endgames of king and rook against king and pawn, by whether White "
        "can win.",
        "Alen Shapiro; donated by Rob Holte",
        _uci("Shapiro, A. (1983). Chess (King-Rook vs. King-Pawn)", "C5DK5C"),
    ),
    Description(
        "mushroom",
        "Hypothetical specimens of 23 species of gilled mushroom, edible or not.",
        "Jeff Schlimmer, from G. H. Lincoff's Audubon Society field guide",
        _uci("Mushroom (1981)", "C5959T"),
    ),
    Description(
        "nursery",
        "Every combination of eight features of an application to nursery school, "
        "ranked by a decision model.",
        "Vladislav Rajkovič and colleagues",
        _uci("Rajkovič, V. (1989). Nursery", "C5P88W"),
    ),
    Description(
        "soybean",
        "Symptoms of soybean plants, with one of 19 diagnoses.",
        "R. S. Michalski and R. L. Chilausky; donated by Ming Tan and Jeff Schlimmer",
        _uci("Michalski, R. S. and Chilausky, R. L. (1980). Soybean (Large)", "C5JG6Z"),
    ),
    Description(
        "splice",
        "Sixty letters of primate DNA, by whether their middle is an exon-intron "
        "boundary (EI), an intron-exon boundary (IE) or neither (N).",
        "G. Towell, M. Noordewier and J. Shavlik, from GenBank",
        _uci("Molecular Biology (Splice-junction Gene Sequences) (1991)", "C5M888"),
    ),
    Description(
        "tic-tac-toe",
        "Every final board of noughts and crosses; positive if x, who began, has won.",
        "David Aha",
        _uci("Aha, D. (1991). Tic-Tac-Toe Endgame", "C5688J"),
    ),
    Description(
        "voting",
        "Sixteen votes of each member of the 1984 US House of Representatives, with "
        "the member's party. A missing value is neither a yea nor a nay.",
        "Jeff Schlimmer, from the Congressional Quarterly Almanac",
        _uci("Congressional Voting Records (1987)", "C5C01P"),
    ),
    Description(
        "vowel",
        "Ten measurements of the sound of a vowel, by the word that it was in. Each of "
        "15 speakers said 11 words, and each word gave six rows.",
        "David Deterding, Mahesan Niranjan and Tony Robinson",
        _uci("Connectionist Bench (Vowel Recognition - Deterding Data)", "C58P4S"),
    ),
    Description(
        "weather",
        "Fourteen made-up mornings, by whether they suit a game outdoors.",
        "J. Ross Quinlan",
        "Quinlan, J. R. (1986). Induction of decision trees. Machine Learning 1, "
        "81-106. doi:10.1007/BF00116251",
        "none stated; a published teaching example, not a UCI table",
    ),
]
_CATALOGUE = {description.name: description for description in _DESCRIPTIONS}


def names() -> list[str]:
    """The names of the bundled tables.

    Returns
    -------
    list of str
        The names that :func:`load` and :func:`describe` take, in alphabetical order.

    Examples
    --------
    >>> from rccnrs.datasets import names
    >>> names()[:4]
    ['adult', 'car', 'credit-g', 'kr-vs-kp']
    """
    return list(_CATALOGUE)


def describe(name: str) -> Description:
    """What the bundled table ``name`` holds, with its credit and licence.

    Parameters
    ----------
    name : str
        One of the names that :func:`names` lists.

    Returns
    -------
    Description
        The table's summary, creators, citation and licence.

    Examples
    --------
    >>> from rccnrs.datasets import describe
    >>> describe("tic-tac-toe").creators
    'David Aha'
    """
    if name not in _CATALOGUE:
        raise ValueError(f"There is no table named {name!r}. Choose from {names()}.")
    return _CATALOGUE[name]


def load(name: str) -> tuple[pd.DataFrame, pd.Series]:
    """The attributes and classes of the bundled table ``name``.

    Parameters
    ----------
    name : str
        One of the names that :func:`names` lists.

    Returns
    -------
    X : DataFrame of shape (n_rows, n_columns)
        The attributes. Nominal ones are categoricals, and missing values are NaN.
    y : Series of shape (n_rows,)
        Each row's class.

    See Also
    --------
    read_table : For a table of your own, in a file.

    Examples
    --------
    >>> from rccnrs.datasets import load
    >>> X, y = load("voting")
    >>> X.shape, y.name
    ((435, 16), 'party')
    """
    path = files("rccnrs.datasets") / "tables" / f"{describe(name).name}.csv.gz"
    with path.open("rb") as file:
        table = pd.read_csv(
            file, compression="gzip", keep_default_na=False, na_values=[""]
        )
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    return X.astype(dict.fromkeys(X.select_dtypes(exclude="number"), "category")), y
