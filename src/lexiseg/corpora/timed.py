"""Datasets from time-aligned phones and words, as the ZeroSpeech 2017 evaluation has them."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from lexiseg.corpora.source import Source
from lexiseg.corpora.written import credited
from lexiseg.dataset import Dataset
from lexiseg.formats import ReadOptions
from lexiseg.formats.assemble import assemble
from lexiseg.formats.records import Document, Span, Timing
from lexiseg.formats.timeline import joined

SILENCE = "SIL"
ZRC = Source(
    "ZRC_corpora.tar.gz",
    "https://github.com/mzboito/ZRC_corpora/archive/8409929926b6ebe4c02c2baae4f1ed30d3eca990.tar.gz",
    r"(english/5k|mboshi/5k/graphemic)/out/(phn/[^/]+\.phn|wrd/[^/]+\.wrd)",
    "85c913c7cdbd0816d121b722419880fe",
)


def timed_dataset(
    credit: str,
    phone_files: Mapping[str, str],
    word_files: Mapping[str, str],
    translations: Mapping[str, str] | None = None,
) -> Dataset:
    """Each file holds one recording as `start end label` rows; all three are keyed by its id."""
    document = Document(None, "timed labels", spaces="phones")
    for name, text in phone_files.items():
        spans = _spans(text)
        spoken = [span for span in spans if span.label]
        # Neighbouring silences stay apart: the measure counts the time between them.
        silences = [span for span in spans if not span.label]
        record = joined(spoken)
        record.id, record.translation = name, translations[name] if translations else ""
        times = np.array([span[:2] for span in spoken])
        record.timing = Timing(times, silences, _spans(word_files[name]))
        document.records.append(record)
    return credited(credit, assemble("", [document], ReadOptions()))


def _spans(text: str) -> list[Span]:
    rows = map(str.split, text.splitlines())
    return [Span(float(a), float(b), "" if label == SILENCE else label) for a, b, label in rows]
