"""The ``rccnrs`` command."""

import argparse
import sys
from collections.abc import Sequence
from io import TextIOWrapper
from pathlib import Path
from typing import NoReturn

from .. import __version__
from ._course import add_course_commands
from ._report import add_report_options


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    if isinstance(sys.stdout, TextIOWrapper):
        # Redirected on Windows, its encoding lacks most of the world's letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    options = _parser().parse_args(arguments)
    try:
        options.command(options)
    except (ValueError, OSError) as error:
        print("rccnrs:", *str(error).splitlines(), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nStopped. Run the same command to go on.", file=sys.stderr)
        return 130
    return 0


def _reproduce(options: argparse.Namespace) -> None:
    from ..experiments import reproduce  # Slow to load, and --help does not need it.

    path = options.output or Path(f"{options.study}.csv")
    results = reproduce(
        options.study,
        path,
        tables=options.tables,
        fractions=options.fractions,
        repeats=options.repeats,
        folds=options.folds,
        seed=options.seed,
        n_jobs=options.jobs,
        progress=not options.quiet,
    )
    means = results.pivot_table("accuracy", "classifier", "table", sort=False)
    print(f"Mean accuracy in percent\n{(100 * means).round(2).to_string()}")
    print(f"{len(results):,} results are in {path}")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """One line, where argparse would print every option first."""
        self.exit(2, f"{self.prog}: {message}. See {self.prog} --help.\n")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="rccnrs",
        description="Audit predictions, rerun the studies, or prepare a course.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    summary = "audit a file of predictions, and write the report as one HTML file"
    add_report_options(commands.add_parser("report", help=summary, description=summary))

    summary = "run a study into a CSV file, resuming where it stopped"
    reproduce = commands.add_parser("reproduce", help=summary, description=summary)
    reproduce.set_defaults(command=_reproduce)
    add = reproduce.add_argument
    add("--study", default="paper", help="paper (the default), imbalance or forest")
    add("-o", "--output", type=Path, metavar="FILE", help="default: STUDY.csv")
    add("--tables", nargs="+", metavar="NAME", help="only these of the study's tables")
    add("--fractions", nargs="+", type=float, metavar="F", help="training fractions")
    add("--repeats", type=int, metavar="N", help="splits at each fraction")
    add("--folds", nargs="+", type=int, metavar="K", help="values of k")
    add("--seed", type=int, default=0, help="chooses the splits; default: 0")
    add("-j", "--jobs", type=int, default=-1, metavar="N", help="default: every core")
    add("-q", "--quiet", action="store_true", help="show no progress bar")

    add_course_commands(commands)
    return parser
