"""One made-up clinic's visits, and short ways to audit models of them."""

from made_up import clinic

from rccnrs import evaluation as ev

VISITS = clinic(0)
ILL = (VISITS["outcome"] == "ill").to_numpy()
COST = ev.expected_cost(fp=1, fn=5)


def audit(models=("true", "bold", "noise"), **options):
    scores = models if isinstance(models, dict) else VISITS[list(models)]
    options = {"measure": COST, "n_resamples": 60} | options
    return ev.report(VISITS["outcome"], scores, "ill", **options)


def advice(report):
    return " ".join(report.advice)


def advice_on(y, scores, **options):
    return " ".join(ev.report(y, scores, n_resamples=40, **options).advice)
