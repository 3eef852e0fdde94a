"""The ``rccnrs`` command."""

import argparse
import sys
from collections.abc import Sequence
from io import TextIOWrapper
from typing import NoReturn

from .. import __version__
from ..teaching._commands import add_teaching_commands
from ._report import add_compare_options, add_report_options


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    if isinstance(sys.stdout, TextIOWrapper):
        # Redirected on Windows, its encoding lacks most of the world's letters.
        sys.stdout.reconfigure(errors="backslashreplace")
    options = _parser().parse_args(arguments)
    try:
        status: int | None = options.command(options)
    except (ValueError, OSError) as error:
        print("rccnrs:", *str(error).splitlines(), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nStopped. Run the same command to go on.", file=sys.stderr)
        return 130
    return status or 0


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

    summary = "audit a file of predictions, and write the report as HTML or JSON"
    add_report_options(commands.add_parser("report", help=summary, description=summary))
    summary = "compare models by their marks on each item of a benchmark"
    add_compare_options(
        commands.add_parser("compare", help=summary, description=summary)
    )

    add_teaching_commands(commands)
    return parser
