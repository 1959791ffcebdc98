"""From timed labels to utterances: phones and words are grouped, and translations met by time."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import accumulate, pairwise

import numpy as np

from lexiseg.formats.options import ReadOptions
from lexiseg.formats.records import Record, Span, Timing
from lexiseg.formats.roles import PHONES, TEXT, WORDS
from lexiseg.formats.separators import phone_share

PAUSE = 0.15  # seconds of silence that end an utterance
_SILENCE = re.compile(r"(?i)|!?(sil|silence|sp|spn|nsn)|h?#|[_|]|<p:?>")
_NOISE = re.compile(r"[<{\[][A-Za-z_-]{2,}[>}\]]")  # {NS}, <unk>, [noise]
_AMONG_PHONES = re.compile("pau|epi")  # elsewhere they may be words
_AMONG_CAPITALS = re.compile("ns|br|lg|cg|ls")  # FAVE's noises, beside ARPAbet


def silences(labels: Sequence[str], options: ReadOptions) -> set[str]:
    """Which of one tier's labels are not speech."""
    counts = Counter(labels)
    silent = {label for label in counts if _SILENCE.fullmatch(label) or label in options.silence}
    spoken = Counter({label: n for label, n in counts.items() if label not in silent})

    def mostly(test: Callable[[str], bool]) -> bool:
        return sum(n for label, n in spoken.items() if test(label)) > 0.6 * spoken.total()

    # Whole utterances may stand in brackets, as phonetic transcription does.
    if mostly(lambda label: label[0] not in "<{[" and " " not in label):
        silent.update(filter(_NOISE.fullmatch, spoken))
    if len(spoken) < 100 and mostly(lambda label: len(label) < 3):
        silent.update(filter(_AMONG_PHONES.fullmatch, spoken))
    if mostly(str.isupper):
        silent.update(filter(_AMONG_CAPITALS.fullmatch, spoken))
    return silent


def level(spans: Sequence[Span], name: str) -> str:
    """Whether the spoken `spans` of the tier `name` are "phones", "words" or "utterances"."""
    count = len(spans)
    if 10 * sum(" " in span.label for span in spans) > count:
        return "utterances"
    if WORDS.fits(name):
        return "words"
    duration = sum(span.end - span.start for span in spans)
    size = sum(len(span.label) for span in spans)
    quick = duration < 0.15 * count and size < 4 * count
    if quick or phone_share(Counter(span.label for span in spans)) >= 0.8:
        return "phones"
    if duration >= 0.7 * count or size >= 9 * count:
        return "utterances"
    return "phones" if PHONES.fits(name) else "utterances" if TEXT.fits(name) else "words"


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


def coincide(one: Sequence[Span], other: Sequence[Span]) -> bool:
    """Whether two tiers cover much the same time, as two speakers would not."""
    timeline = Timeline(one)
    shared = 0.0
    for span in other:
        if (index := timeline.most_overlapped(span)) is not None:
            shared += min(span.end, one[index].end) - max(span.start, one[index].start)
    return shared >= 0.5 * min(sum(s.end - s.start for s in spans) for spans in (one, other))


def number_by_time(records: list[Record], name: str) -> None:
    """Sort the speakers' utterances into one sequence, and name them by it."""
    records.sort(key=lambda record: record.start or 0)
    for number, record in enumerate(records, 1):
        record.id = f"{name}_{number}"


def labels_within(records: Sequence[Record], spans: Sequence[Span]) -> list[str]:
    """For each record, the labels that lie in its time, joined. Records are in order of time."""
    timeline = Timeline([Span(record.start or 0, record.end or 0, "") for record in records])
    return [" ".join(span.label for span in share) for share in timeline.share_out(spans)]


def group(spoken: Sequence[Span], frames: Sequence[Span], pause: float = PAUSE) -> list[slice]:
    """Utterances: what lies in one of `frames`, and outside them what no pause divides."""
    timeline = Timeline(frames)
    frame = [timeline.most_overlapped(span) for span in spoken] if frames else [None] * len(spoken)
    cuts = [
        index
        for index, (before, span) in enumerate(pairwise(spoken), 1)
        if frame[index] != frame[index - 1]
        or (frame[index] is None and span.start - before.end >= pause - 1e-6)
    ]
    return [slice(*pair) for pair in pairwise((0, *cuts, len(spoken))) if spoken]


def joined(spans: Sequence[Span]) -> Record:
    text = " ".join(span.label for span in spans)
    return Record("", text, start=spans[0].start, end=spans[-1].end)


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
    return [Span(a, b, "") for a, b in pairs if b - a > 0.015]
