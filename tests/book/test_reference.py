"""The examples on the reference pages run as they stand."""

import re

import matplotlib.pyplot as plt
from checkout import ROOT


def test_the_five_jobs_of_the_audit_page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (ROOT / "book/reference/audit.md").read_text("utf-8")
    names = {}
    for block in re.findall(r"```python\n(.*?)```", page, re.S):
        exec(block, names)
    plt.close("all")
    assert "overconfident cannot be trusted" in " ".join(names["report"].advice)
    assert names["digits"].model == "LDA"
    assert names["test"].pairs["differ"].any()
    assert {path.name for path in tmp_path.iterdir()} == {"digits.html", "report.html"}
