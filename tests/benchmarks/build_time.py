"""Time the book's builds, each in a fresh clone, so with nothing cached.

    uv run python tests/benchmarks/build_time.py [COMMIT ...]

It times the full and the quick build of HEAD, and the full build of any other commits.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]
SCRIPTS = Path(sys.executable).parent
FULL = [SCRIPTS / "jupyter-book", "build", "."]
QUICK = [SCRIPTS / "rccnrs", "pages"]


def seconds_for(command, commit):
    with tempfile.TemporaryDirectory() as clone:
        subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
        subprocess.run(["git", "checkout", "--quiet", commit], cwd=clone, check=True)
        environment = os.environ | {"PYTHONPATH": clone}
        start = time.perf_counter()
        subprocess.run(
            command, cwd=clone, env=environment, check=True, capture_output=True
        )
        return time.perf_counter() - start


if __name__ == "__main__":
    for commit in [*sys.argv[1:], "HEAD"]:
        print(f"Full build of {commit}: {seconds_for(FULL, commit):.0f} s", flush=True)
    print(f"Quick build of HEAD: {seconds_for(QUICK, 'HEAD'):.0f} s")
