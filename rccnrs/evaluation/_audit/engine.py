"""Taking an audit through the sections."""

from collections.abc import Iterator, Sized
from functools import partial
from types import SimpleNamespace
from typing import Any

from tqdm import tqdm

from .section import Audit, Findings, Section
from .sections import SECTIONS

_PATIENCE_IN_SECONDS = 1


def run(audit: Audit, predictions: dict[Any, Any], progress: bool) -> dict[str, Any]:
    """Judge each model's ``predictions``, and return every field of the report."""
    with_progress = partial(tqdm, disable=not progress, delay=_PATIENCE_IN_SECONDS)
    cautions = audit.sample.warn_if_few_clusters(audit.truth)
    for name in with_progress(predictions, unit="model"):
        audit.models[name] = audit.judge(predictions[name])

    found = SimpleNamespace(model=audit.best, methods={})
    for section in with_progress(_serving(audit.kind), unit="section"):
        vars(found).update(section.measure(audit))
    for section in sections_of(found, audit.kind):
        found.advice += section.advise(audit, found)
        found.methods |= section.method(audit, found)
    found.advice += cautions
    return vars(found)


def sections_of(found: Findings, kind: str) -> Iterator[Section]:
    """Those that have something to say."""
    for section in _serving(kind):
        needed = getattr(found, section.needs, None)
        if len(needed) if isinstance(needed, Sized) else needed is not None:
            yield section


def _serving(kind: str) -> list[Section]:
    return [section for section in SECTIONS if section.kind in (None, kind)]
