"""Challenges: the reader's own study is run on many samples whose truth is known.

Each of ``MODULES`` is one challenge. Like the labs, they run in JupyterLab and in the
web page, and so need only NumPy.
"""

import re
import warnings
from collections import Counter
from collections.abc import Callable
from contextlib import nullcontext, redirect_stdout
from importlib import import_module
from typing import Any

import numpy as np

from .. import diagnosis, library
from ..showing import Silence, say, screen, where
from .brief import N_SAMPLES, Brief, Outcome, Sample, WrongForm
from .picture import as_svg
from .results import Result, as_table, faults_of, in_words

Study = Callable[..., Any]

MODULES = {
    "8": "cutoff",
    "12": "winner",
    "14": "patients",
    "15": "subgroups",
    "22": "referee",
    "28": "rare",
    "31": "alarm",
    "33": "judge",
    "last": "screening",
}
# These outlive a Challenge, which the reader's cell makes afresh at every run.
last_verdicts: dict[str, list[bool]] = {name: [] for name in MODULES}
_n_hints_asked: Counter[str] = Counter()


class Challenge:
    """The challenge of one chapter. Another ``seed`` gives it other samples."""

    set_aside = staticmethod(library.set_aside)

    def __init__(self, chapter: int | str, seed: int = 0) -> None:
        self.name, self.seed = str(chapter), seed
        if self.name not in MODULES:
            raise ValueError(f"The challenges are {', '.join(MODULES)}, and no other.")
        self.brief: Brief = import_module(f"{__name__}.{MODULES[self.name]}").BRIEF
        self.result: Result | None = None
        self.passed = False

    def __repr__(self) -> str:
        return f"Challenge({self.name}), with data: {', '.join(self.sample())}"

    def sample(self, number: int = 0) -> dict[str, Any]:
        """The arguments that a study gets, by name. They are numbered from 0."""
        return self._sample(number).data

    def check(self, study: Study) -> None:
        """Run the study on 200 samples, and show how often its promise held."""
        self.result, self.passed = None, False
        if outcomes := self._outcomes_of(study, library.is_readers_own_run()):
            self.result = Result.of(outcomes)
            faults = list(faults_of(self.brief, self.result))
            self.passed = not faults
            words = in_words(self.brief, outcomes)
            if library.is_readers_own_run():
                screen.picture(as_svg(self.brief, outcomes, words), words)
            say(words)
            print(f"\n{as_table(self.name, self.brief, self.result)}\n")
            say("Obvious is what most people try first, and Ours is the book's study.")
            print()
            self._conclude(faults)
        if library.is_readers_own_run():
            last_verdicts[self.name].append(self.passed)

    def draw(self, study: Study) -> None:
        """The picture alone, with no verdict."""
        if outcomes := self._outcomes_of(study, shows_progress=False):
            self.result, words = Result.of(outcomes), in_words(self.brief, outcomes)
            screen.picture(as_svg(self.brief, outcomes, words), words)

    def hint(self) -> None:
        """Give one more hint."""
        _n_hints_asked[self.name] += 1
        hints = self.brief.hints
        for number, hint in enumerate(hints[: _n_hints_asked[self.name]], start=1):
            print(f"Hint {number} of {len(hints)}")
            say(hint)
            print()

    def _sample(self, number: int) -> Sample:
        return self.brief.draw(np.random.default_rng([self.seed, number]))

    def _outcomes_of(self, study: Study, shows_progress: bool) -> list[Outcome]:
        """None at all, if the study fails on one sample. That is then explained."""
        if not callable(study):
            raise TypeError("Pass the function itself, as in challenge.check(study).")
        outcomes: list[Outcome] = []
        for number in range(N_SAMPLES):
            if not (outcome := self._attempt(study, number)):
                return []
            outcomes.append(outcome)
            if shows_progress:
                screen.progress(number + 1, N_SAMPLES)
        return outcomes

    def _attempt(self, study: Study, number: int) -> Outcome | None:
        (data, judge), answers = self._sample(number), []
        again = f"To try it alone: study(**challenge.sample({number}))"
        try:
            # Its prints are shown for the first sample alone.
            quiet = redirect_stdout(Silence()) if number else nullcontext()
            with quiet, warnings.catch_warnings(action="ignore"):
                answers.append(study(*data.values()))
            return judge(answers[0])
        except NotImplementedError:
            say(
                "study is not written yet. To look at one sample, end the cell with "
                "challenge.sample(). For another, use challenge.sample(1)."
            )
        except WrongForm as fault:
            shown = f" It returned {_briefly(answers[0])}." if answers else ""
            say(f"On sample {number}, study's answer cannot be judged.{shown} {fault}")
            print(again)
        except (Exception, SystemExit) as error:
            print(f"On sample {number}, study stopped with an error.\n{where(error)}")
            if advice := diagnosis.of_error(error):
                say(advice)
            print(again)
        return None

    def _conclude(self, faults: list[str]) -> None:
        if faults:
            say(
                f"Not yet. {' '.join(faults)} For a hint, "
                f"{screen.how_to_ask('challenge')}."
            )
        elif library.is_readers_own_run():
            say("Your study passes. Now write your recommendation, under your code.")
        else:
            print("This study passes.")


def _briefly(answer: Any) -> str:
    text = " ".join(re.sub(r"np\.\w+\(([^()\[]*)\)", r"\1", repr(answer)).split())
    return text if len(text) < 80 else f"{text[:70]} ..."
