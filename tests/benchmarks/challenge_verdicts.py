"""How often each study of each challenge passes, over many seeds.

Run it with: uv run python tests/benchmarks/challenge_verdicts.py [SEEDS]
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "book/challenges"))
from studies import STUDIES
from write_rivals import our_study, result_of

from labs.challenges import Challenge  # isort: skip (write_rivals makes it importable)
from labs.challenges.results import faults_of  # isort: skip

if __name__ == "__main__":
    seeds = range(100, 100 + int(sys.argv[1] if len(sys.argv) > 1 else 20))
    for name, studies in STUDIES.items():
        brief = Challenge(name).brief
        for title, study in (studies | {"sound, and ours": our_study(name)}).items():
            results = [result_of(name, study, seed) for seed in seeds]
            n_passed = sum(not any(faults_of(brief, each)) for each in results)
            print(f"{name:5}{title:34}passed {n_passed} of {len(seeds)}", flush=True)
