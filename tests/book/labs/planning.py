"""How a lab is planned, and how its key in book/labs/keys is made from the plan.

A plan answers each of the lab's functions with the package or another library. A slip
is a change to the book's solution, so its hint is tied to a fault that really runs.
"""

import ast
import inspect
import re
import tomllib
import warnings
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, filterfalse, islice
from pathlib import Path
from textwrap import dedent

import labs
import nbformat
import numpy as np
from kinds import kinds_of
from labs import library
from labs.judging import as_arrays, difference

BOOK = Path(labs.__file__).parents[1]
HINTS = tomllib.loads(Path(__file__).with_name("hints.toml").read_text("utf-8"))
SIZES = [2, 2, 2, 3, 3, 3, 4, 4, 4, 5, 5, 6, 6, 7, 8, 9, 10, 12, 16, 24]


class Unsuitable(Exception):
    """This case has no single right answer, so another is drawn."""


def suitable(condition):
    if not condition:
        raise Unsuitable


@dataclass
class Function:
    answer: callable
    draw: callable
    slips: list
    sizes: list
    options: dict


@dataclass
class Plan:
    functions: list = field(default_factory=list)
    data: callable = None
    builds_on: tuple = ()


PLANS = defaultdict(Plan)


def task(chapter, draw, *slips, sizes=SIZES, **options):
    """`draw(random, size)` gives a case's arguments. A slip is (old, new, hint)."""

    def register(answer):
        PLANS[chapter].functions.append(Function(answer, draw, slips, sizes, options))
        return answer

    return register


def real_data(chapter, builds_on=()):
    def register(make):
        PLANS[chapter].data, PLANS[chapter].builds_on = make, builds_on
        return make

    return register


def notebook_of(chapter):
    listed = (BOOK.parent / "_toc.yml").read_text("utf-8")
    return BOOK / f"{re.search(rf'book/({chapter:02}-.+)', listed)[1]}.ipynb"


def anchor_of(chapter):
    """That of the lab's heading, in JupyterLab."""
    heading = re.search(r'"## (Lab: .*?)\\n', notebook_of(chapter).read_text("utf-8"))
    return heading[1].replace(" ", "-")


def lab_cells(chapter):
    """The text of the reader's cell, and the definitions in the solution's."""
    cells = nbformat.read(notebook_of(chapter), 4).cells
    cells = [cell for cell in cells if cell.cell_type == "code"]
    outline, solution = [c.source for c in cells if "lab" in c.metadata.get("tags", [])]
    *_, check = ast.parse(solution).body[0].body
    return outline, dedent("\n".join(solution.splitlines()[1 : check.lineno - 1]))


def filled_in(outline, definitions):
    """The reader's cell, with these definitions put before its check."""
    start, check = outline.rsplit("\nif lab.check(", 1)
    return f"{start}\n{definitions}\n\nif lab.check({check}"


def with_slip(definitions, slip):
    old, new, _ = slip
    assert definitions.count(old) == 1, old
    return definitions.replace(old, new)


def defined(outline, definitions):
    """The functions, and the outline's own helpers, with no check and no key."""
    module = ast.parse(f"{outline}\n{definitions}")
    module.body = [s for s in module.body if not isinstance(s, ast.If | ast.Assign)]
    exec(compile(module, "<lab>", "exec"), namespace := {})
    return namespace


def plain(value):
    """As JSON holds it."""
    if isinstance(value, dict):
        return {str(name): plain(part) for name, part in value.items()}
    if isinstance(value, tuple | list) or np.ndim(value):
        return [plain(part) for part in value]
    value = np.asarray(value).item()
    is_inexact = isinstance(value, float) and not (value * 2**13).is_integer()
    return float(f"{value:.9g}") if is_inexact else value


def leaves(value):
    if isinstance(value, dict):
        value = [part for pair in value.items() for part in pair]
    if isinstance(value, list):
        return [leaf for part in value for leaf in leaves(part)]
    return [value]


def draws(function, random, size, n_tries, is_wanted):
    """The cases, among so many tries, whose arguments are wanted."""
    names = inspect.signature(function.answer).parameters
    for _ in range(n_tries):
        with suppress(Unsuitable):
            arguments = plain(
                dict(zip(names, function.draw(random, size), strict=True))
            )
            suitable(is_wanted(arguments))
            expected = plain(function.answer(**as_arrays(arguments)))
            yield {"arguments": arguments, "expected": expected}


def cases_of(function, solved, all_slipped):
    """One of each size, and then a small one for each slip, since some seldom show.

    A hint names the kind of case that fails, so each kind also gets cases without it.
    """
    random, cases = np.random.RandomState(0), []

    def is_new(arguments):
        return all(arguments != other["arguments"] for other in cases)

    def catches(slipped, arguments):
        right, wrong = (
            plain(f(*as_arrays(arguments).values())) for f in (solved, slipped)
        )
        return is_new(arguments) and right != wrong

    for size in function.sizes:
        cases += islice(draws(function, random, size, 1000, is_new), 1)
    for slipped in all_slipped:
        wanted = partial(catches, slipped)
        searches = (draws(function, random, n, 60, wanted) for n in function.sizes)
        cases += islice(chain.from_iterable(searches), 1)
    for kind in kinds_of(function.answer.__name__):
        for size in function.sizes[::-2]:
            if 3 * sum(map(kind.includes, cases)) > 2 * len(cases):
                drawn = draws(function, random, size, 20, is_new)
                cases += islice(filterfalse(kind.includes, drawn), 1)
    return sorted(cases, key=lambda case: len(leaves(case["arguments"])))


def telltales(slipped, cases, tolerance):
    """The slip's results on the cases that it gets wrong."""
    found = []
    for place, case in enumerate(cases):
        expected = case["expected"]
        result = slipped(*as_arrays(case["arguments"]).values())
        if difference(result, expected, tolerance):
            if isinstance(expected, dict):
                result = dict(zip(expected, result, strict=True))
            found.append([place, plain(result)])
    return found


def task_of(function, outline, solution):
    name, tolerance = function.answer.__name__, function.options.get("tolerance", 1e-6)
    # A judge words its own complaints, so there a slip's hint is only tested.
    own = [] if "judge" in function.options else function.slips
    slipped = {slip: defined(outline, with_slip(solution, slip))[name] for slip in own}
    cases = cases_of(function, defined(outline, solution)[name], slipped.values())
    slips = []
    for slip, wrong in slipped.items():
        results = telltales(wrong, cases, tolerance)
        assert results, f"No case of {name} catches the slip {slip}"
        slips.append(
            {"hint": slip[2], "results": results[:4], "n_failed": len(results)}
        )
    kinds = [
        {
            "hint": k.hint,
            "cases": [n for n, case in enumerate(cases) if k.includes(case)],
        }
        for k in kinds_of(name)
    ]
    task = {"name": name, "cases": cases, "slips": slips, "kinds": kinds}
    return task | {"hints": HINTS[name]} | function.options


def key_of(chapter):
    plan, cells = PLANS[chapter], lab_cells(chapter)
    with warnings.catch_warnings(action="ignore"), library.of_the_solutions():
        tasks = [task_of(function, *cells) for function in plan.functions]
        data = plain(plan.data())
    return {
        "notebook": notebook_of(chapter).name,
        "anchor": anchor_of(chapter),
        "builds_on": list(plan.builds_on),
        "tasks": tasks,
        "data": data,
    }
