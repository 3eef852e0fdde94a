"""The options of ``rccnrs report`` and ``rccnrs compare``."""

import argparse
import sys
import warnings
from functools import partial
from pathlib import Path

# 1 is for an error, and 2 for a command that argparse cannot read.
NOT_PASSED = 3


def add_report_options(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(command=partial(_run, "audit"))
    add = parser.add_argument
    add("--truth", required=True, metavar="COLUMN", help="the true classes")
    add("--positive", metavar="CLASS", help="of two classes, the one to be flagged")
    add("--seed", type=int, default=0, metavar="N", help="seeds the resampling")
    add("--no-board", action="store_true", help="leave out the board")
    add("--drop-unlabeled", action="store_true", help="skip rows with no true class")

    add = parser.add_argument_group("choosing the model and its cut-off").add_argument
    add("--cost-fn", type=float, metavar="X", help="the cost of a miss")
    add("--cost-fp", type=float, metavar="X", help="the cost of a false alarm")
    add("--prevalence", type=float, metavar="X", help="the real share of positives")
    add(
        "--measure", metavar="NAME", help="default: kappa, or accuracy for many classes"
    )
    for flag, example in [("--at-least", "recall=0.9"), ("--at-most", "fpr=0.1")]:
        add(flag, nargs="+", action="extend", metavar="NAME=X", help=f"as in {example}")
    given = "audit this one, or as in old=0.5 new=0.05, and choose none"
    add("--cutoff", nargs="+", action="extend", metavar="X", help=given)
    _add_shared_options(parser, "net stands for net_cat and net_dog")


def add_compare_options(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(command=partial(_run, "compare"))
    grades = "marks that are words, the worst first, as in I P C"
    parser.add_argument("--grades", nargs="+", metavar="GRADE", help=grades)
    _add_shared_options(parser, "higher marks are better")


def _add_shared_options(parser: argparse.ArgumentParser, on_scores: str) -> None:
    add = parser.add_argument
    add(
        "file",
        type=Path,
        metavar="FILE",
        help="CSV, TSV, xlsx, Parquet or JSON lines, with a row for each case",
    )
    models = f'columns, or patterns such as "*"; {on_scores}'
    add("--scores", nargs="+", metavar="MODEL", help=models)
    add(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help=".html or .json; default: report.html",
    )
    add(
        "--description", default="", metavar="TEXT", help="your own account of the data"
    )
    add("--confidence", type=float, default=0.95, metavar="C", help="default: 0.95")
    add("-q", "--quiet", action="store_true", help="show no progress")

    add = parser.add_argument_group("what the rows are").add_argument
    add(
        "--groups", metavar="COLUMN", help="the person or site, if one has several rows"
    )
    add("--weights", metavar="COLUMN", help="how many cases each row stands for")
    add("--by", nargs="+", default=[], metavar="COLUMN", help="judge these subgroups")
    add("--separately", action="store_true", help="do not cross the columns of --by")

    gate = f"a gate, which exits with {NOT_PASSED} unless every other model passes"
    add = parser.add_argument_group(gate).add_argument
    add("--baseline", metavar="MODEL", help="the model that the others must match")
    worse = "how much worse they may be; default: they must be better"
    add("--margin", type=float, default=0, metavar="X", help=worse)

    add = parser.add_argument_group("reading the file").add_argument
    add("--encoding", metavar="NAME", help="default: UTF-8")
    add("--sep", metavar="CHAR", help="what parts the cells; default: found")
    add("--decimal", metavar="CHAR", help="the decimal mark; default: found")
    add("--thousands", metavar="CHAR", help="what parts the thousands")
    add("--skiprows", type=int, default=0, metavar="N", help="lines above the header")
    add("--skipfooter", type=int, metavar="N", help="lines below the data")
    lines = "other lines that are not data, counted from 1"
    add("--skip-lines", nargs="+", type=int, default=[], metavar="N", help=lines)
    unnamed = "each line starts with a name that has no header, as R writes it"
    add("--row-names", action="store_true", help=unnamed)
    add("--sheet", dest="sheet_name", metavar="NAME", help="default: the first")
    add("--na-values", nargs="+", metavar="TEXT", help="what means missing")
    exact = "in these, NA is a label, and so are both Cat and cat"
    add("--as-written", nargs="+", default=[], metavar="COLUMN", help=exact)


def _run(job: str, options: argparse.Namespace) -> int:
    from . import _audit  # Slow to load, and --help does not need it.

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        summary, passed = getattr(_audit, job)(options)
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        print(f"rccnrs: warning: {message}", file=sys.stderr)
    print(summary)
    return NOT_PASSED if passed is False else 0
