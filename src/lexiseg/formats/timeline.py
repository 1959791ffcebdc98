"""From timed labels to utterances: phones and words are grouped, and translations met by time."""

from __future__ import annotations

import math
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np

from lexiseg.formats.options import ReadOptions
from lexiseg.formats.records import Record, Span, Timing
from lexiseg.formats.separators import phone_share

PAUSE = 0.15  # seconds of silence that end an utterance
_SILENCES = {"", "sil", "sp", "spn", "nsn", "pau", "epi", "h#", "#", "_", "<p:>", "<p>", "silence"}


def is_silence(label: str, options: ReadOptions) -> bool:
    """Also noises, which aligners and recognisers put in brackets: {NS}, <unk>, [noise]."""
    bracketed = len(label) > 3 and label[0] + label[-1] in ("<>", "{}", "[]") and " " not in label
    return bracketed or label.lower().lstrip("!") in _SILENCES or label in options.silence


def level(spans: Sequence[Span], named_words: bool = False) -> str:
    """Whether spoken `spans` are "phones", "words" or "utterances"."""
    if 10 * sum(" " in span.label for span in spans) > len(spans):
        return "utterances"
    if named_words:
        return "words"
    if phone_share(Counter(span.label for span in spans)) >= 0.8:
        return "phones"
    brief = sum(span.end - span.start for span in spans) < 0.7 * len(spans)
    short = sum(len(span.label) for span in spans) < 9 * len(spans)
    return "words" if brief and short else "utterances"


class Timeline:
    """The spans of one tier, in order of time."""

    def __init__(self, spans: Sequence[Span]) -> None:
        self.spans = spans
        self._starts = [span.start for span in spans]
        self._latest = list(accumulate((span.end for span in spans), max))

    def most_overlapped(self, span: Span) -> int | None:
        """The index of the span that shares most time with `span`."""
        first = bisect_left(self._latest, span.start)
        stop = bisect_right(self._starts, span.end)
        shared = {
            index: min(span.end, self.spans[index].end) - max(span.start, self.spans[index].start)
            for index in range(first, stop)
        }
        index = max(shared, key=shared.__getitem__, default=None)
        return None if index is None or shared[index] <= 0 < span.end - span.start else index

    def share_out(self, others: Sequence[Span]) -> list[list[Span]]:
        """For each span, those of `others` that lie mostly in it."""
        shares: list[list[Span]] = [[] for _ in self.spans]
        for other in others:
            if (index := self.most_overlapped(other)) is not None:
                shares[index].append(other)
        return shares


def labels_within(records: Sequence[Record], spans: Sequence[Span]) -> list[str]:
    """For each record, the labels that lie in its time, joined. Records are in order of time."""
    timeline = Timeline([Span(record.start or 0, record.end or 0, "") for record in records])
    return [" ".join(span.label for span in share) for share in timeline.share_out(spans)]


def group(spoken: Sequence[Span], frames: Sequence[Span], pause: float = PAUSE) -> Iterator[slice]:
    """Utterances: what lies in one of `frames`, and outside them what no pause divides."""
    timeline = Timeline(frames)
    frame = [timeline.most_overlapped(span) for span in spoken] if frames else [None] * len(spoken)
    cuts = [
        index
        for index, (before, span) in enumerate(pairwise(spoken), 1)
        if frame[index] != frame[index - 1]
        or (frame[index] is None and span.start - before.end >= pause - 1e-6)
    ]
    return (slice(*pair) for pair in pairwise((0, *cuts, len(spoken))) if spoken)


def joined(name: str, spans: Sequence[Span]) -> Record:
    text = " ".join(span.label for span in spans)
    return Record(name, text, start=spans[0].start, end=spans[-1].end)


def add_timing(
    records: Sequence[Record],
    phones: Sequence[Sequence[Span]],
    extent: tuple[float, float],
    words: Sequence[Span] | None,
) -> None:
    """Give the utterances of one recording their phones' times, silences and reference words."""
    timeline = Timeline([Span(spans[0].start, spans[-1].end, "") for spans in phones])
    shares = timeline.share_out(words or ())
    # The silence between two utterances goes with the first, and the opening one too.
    edges = [extent[0], *(spans[0].start for spans in phones[1:]), extent[1]]
    for record, spans, share, (start, end) in zip(
        records, phones, shares, pairwise(edges), strict=False
    ):
        record.text = " ".join("_".join(span.label.split()) for span in spans)
        times = np.array([span[:2] for span in spans], np.float64)
        reference = sorted([*share, *_gaps(share, start, end)]) if words else None
        record.timing = Timing(times, _gaps(spans, start, end), reference)


def _gaps(spans: Sequence[Span], start: float, end: float) -> list[Span]:
    edges = [start, *(time for span in spans for time in span[:2]), end]
    pairs = zip(edges[::2], edges[1::2], strict=True)
    # Times rounded to hundredths, as CTM has them, leave gaps that are no silences.
    return [Span(a, b, "") for a, b in pairs if b - a > 0.015 and math.isfinite(b)]
