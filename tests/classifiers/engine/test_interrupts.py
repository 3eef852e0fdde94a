"""Ctrl-C raises KeyboardInterrupt, wherever it finds an estimator."""

import signal
import subprocess
import sys

import pytest

# In a process of its own, since the fault to be caught is a crash.
INTERRUPTING = """
import _thread, signal, sys, threading
import numpy as np
import rccnrs

signal.signal(signal.SIGINT, signal.default_int_handler)
random = np.random.RandomState(0)
X = random.randn(2000, 10)
y = X[:, 0] + random.randn(2000) > 0
model = getattr(rccnrs, sys.argv[1])()
if "Forest" in sys.argv[1]:
    model.set_params(n_estimators=6)
extra = {"X_unlabeled": X[:200]} if "ERC3" in sys.argv[1] else {}
before = model.fit(X, y, **extra).predict_proba(X)

jobs = [lambda: model.fit(X, y, **extra), lambda: model.predict(X)]
if hasattr(model, "explain"):
    jobs.append(lambda: model.explain(X[:20]))
n_raised = 0
for job in jobs:
    job()
    for delay in random.uniform(0.01, 0.06, 20):
        timer = threading.Timer(delay, _thread.interrupt_main)
        try:
            timer.start()
            while not timer.finished.is_set():
                job()
            job()
        except KeyboardInterrupt:
            n_raised += 1
# Python itself drops one now and then, if it lands in a finaliser.
assert n_raised >= 0.9 * 20 * len(jobs), n_raised
assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
print((model.predict_proba(X) == before).all())
"""


@pytest.mark.parametrize(
    "estimator",
    [
        "RCCNRSClassifier",
        "ERC1Classifier",
        "ERC2Classifier",
        "ERC3Classifier",
        "RepresentativeForestClassifier",
        "PrecedentForestClassifier",
    ],
)
@pytest.mark.slow
def test_interrupts_at_random_moments_leave_a_working_model(estimator):
    command = [sys.executable, "-c", INTERRUPTING, estimator]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stdout) == (0, "True\n"), done.stderr[-2000:]


@pytest.mark.skipif(sys.platform == "win32", reason="sends a POSIX signal")
@pytest.mark.slow
def test_a_long_fit_shows_progress_and_stops_on_ctrl_c():
    code = """
import signal, numpy as np, rccnrs
signal.signal(signal.SIGINT, signal.default_int_handler)
X = np.random.RandomState(0).randint(4, size=(1_000_000, 12))
rccnrs.RCCNRSClassifier(verbose=True).fit(X, X[:, 0] > X[:, 1])
"""
    with subprocess.Popen([sys.executable, "-c", code], stderr=subprocess.PIPE) as fit:
        seen = b""
        while seen.count(b"Neighbourhoods") < 2 and fit.poll() is None:
            seen += fit.stderr.read1()
        fit.send_signal(signal.SIGINT)
        rest = fit.communicate()[1]
    assert b"KeyboardInterrupt" in rest
    assert b"Neighbourhoods: 100%" not in rest
