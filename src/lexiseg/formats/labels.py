"""Timed labels, as aligners, phone recognisers and unit discovery write them.

A line is `start end label`, `recording start end label`, or CTM's
`recording channel start duration label`.
"""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from statistics import median

from lexiseg.errors import LexisegError
from lexiseg.formats import timeline
from lexiseg.formats.files import read_lines
from lexiseg.formats.options import ReadOptions
from lexiseg.formats.parallel import partner_in
from lexiseg.formats.records import Document, Span, UnreadableError

LONG_RECORDING = 500  # labels; a shorter recording is one utterance, whatever pauses it has

_TIME = r"(\d+(?:[.,]\d*)?(?:[eE][-+]?\d+)?)"
# Each gives the recording, its channel, two times and the label.
_BARE = re.compile(rf"()(){_TIME}\s+{_TIME}(?:\s+|$)(.*)")
_NAMED = re.compile(rf"(\S+)()\s+{_TIME}\s+{_TIME}\s+(\S+)")
_CTM = re.compile(rf"(\S+)\s+(\S+)\s+{_TIME}\s+{_TIME}\s+(\S+).*")
_HEADER = re.compile(
    r"(?i)(\w+[\s,;])?(start|begin|onset)\w*([\s,;])(end|stop|offset)\w*\3(label|phone|unit)\w*"
)
_IGNORED = re.compile(r";;|#|\\\s|$")  # comments, and Audacity's frequency ranges
_SUFFIX = re.compile(r"_[BIES]$|\s+-\d+\.\d+.*")  # Kaldi's place in the word, and HTK's score
# The usual length of a label in whole numbers, from which on they count this unit.
_UNITS = (
    (100_000, 10**7, "HTK's 100 ns"),
    (500, 16_000, "samples at 16 kHz"),
    (30, 1000, "milliseconds"),
    (3, 100, "frames of 10 ms"),
)


def are_labels(lines: list[str]) -> bool:
    """Lines of unit numbers look like times too, but they do not run on from one another."""
    if _HEADER.fullmatch(lines[0].strip()):
        return True
    layout, rows = _layout(lines)
    if layout is not _BARE:
        return layout is not None and not all("".join(row).isdecimal() for row in rows)
    if all(row[4].replace(" ", "").isdecimal() and " " in row[4] for row in rows):
        return False
    steps = [_number(after[2]) >= _number(row[3]) - 0.02 for row, after in pairwise(rows)]
    return 2 * sum(steps) >= len(steps) > 0 or not all(row[3].isdecimal() for row in rows)


def read(path: Path, options: ReadOptions) -> Document:
    document = Document(path, "timed labels")
    recordings = _read_spans(document, path, options)
    spoken = _without_silences(recordings, options)
    sample = [span for spans in list(spoken.values())[:20] for span in spans[:1000]]
    kind = "phones" if options.spaces == "phones" else path.suffix.replace(".txt", "")
    level = timeline.level(sample, kind)  # .phn and .wrd say what they hold, as tier names do
    document.spaces = None if level == "utterances" else level
    words = _reference(document, path, list(spoken), options) if level == "phones" else {}
    for name, spans in spoken.items():
        if level == "utterances":
            parts = [[span] for span in spans]
        else:
            pause = timeline.PAUSE if len(spans) > LONG_RECORDING else math.inf
            parts = [spans[part] for part in timeline.group(spans, (), pause)]
        records = list(map(timeline.joined, parts))
        for number, record in enumerate(records, 1):
            record.id, record.anchor = f"{name}_{number}" if len(parts) > 1 else name, name
        if not records:
            document.notes.append("a recording with nothing but silence is left out")
        elif level == "phones":
            extent = (recordings[name][0].start, recordings[name][-1].end)
            timeline.add_timing(records, parts, extent, words.get(name))
        document.records += records
    return document


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _layout(lines: list[str]) -> tuple[re.Pattern[str] | None, list[tuple[str, ...]]]:
    """The form that most of the first lines have, and their fields."""
    lines = [line for line in map(str.strip, lines[:40]) if not _IGNORED.match(line)][:7]
    for layout in (_CTM, _NAMED, _BARE):
        rows = [match.groups() for match in map(layout.fullmatch, lines) if match]
        if layout is _CTM:
            rows = [row for row in rows if not row[3].isdecimal()]  # a duration in seconds
        else:
            rows = [row for row in rows if _number(row[2]) <= _number(row[3])]
        if 2 * len(rows) > len(lines):
            return layout, rows
    return None, []


def _read_spans(document: Document, path: Path, options: ReadOptions) -> dict[str, list[Span]]:
    """Each recording's labels, in seconds and in order."""
    lines = read_lines(path, options.encoding)
    if header := _HEADER.fullmatch(lines[0].strip()):
        lines = ["", *(line.replace(header[3], " ") for line in lines[1:])]
    layout = _CTM if path.suffix.lower() == ".ctm" else _layout(lines)[0]
    if layout is None:
        raise UnreadableError(f"{path}: its lines are not `start end label`, nor CTM")
    recordings: dict[tuple[str, str], list[Span]] = defaultdict(list)
    labels: dict[str, str] = {}  # one string for each, however often it occurs
    faults = replace(document, path=path)  # shares its list of problems
    for number, line in enumerate(map(str.strip, lines), 1):
        if not (match := layout.fullmatch(line)) or line[0] == ";":
            if not _IGNORED.match(line):
                faults.report(number, f"not a timed label: {line[:40]!r}; left out")
            continue
        name, channel, first, second, label = match.groups()
        start, end = _number(first), _number(second)
        end = round(start + end, 6) if layout is _CTM else end
        if not start <= end < math.inf:
            faults.report(number, "a label that ends before it starts; left out")
            continue
        if label not in labels:
            labels[label] = _SUFFIX.sub("", label)
        recordings[name, channel].append(Span(start, end, labels[label]))
    channels = Counter(name for name, _ in recordings)
    return {
        (name or path.stem) + f"_{channel}" * (channels[name] > 1): _in_seconds(document, spans)
        for (name, channel), spans in recordings.items()
    }


def _in_seconds(document: Document, spans: list[Span]) -> list[Span]:
    spans = sorted(spans, key=lambda span: span.start)
    if all(span.start.is_integer() and span.end.is_integer() for span in spans):
        usual = median(span.end - span.start for span in spans)
        for least, per_second, unit in _UNITS:
            if usual >= least:
                document.notes.append(f"times are read as {unit}")
                return [Span(s.start / per_second, s.end / per_second, s.label) for s in spans]
    return spans


def _without_silences(
    recordings: dict[str, list[Span]], options: ReadOptions
) -> dict[str, list[Span]]:
    silent = timeline.silences([s.label for spans in recordings.values() for s in spans], options)
    return {name: [s for s in spans if s.label not in silent] for name, spans in recordings.items()}


def _reference(
    document: Document, path: Path, recordings: list[str], options: ReadOptions
) -> dict[str, list[Span]]:
    """Timed words: those asked for, or in a .wrd file beside the phones or in a sister folder."""
    if options.reference:
        given = Path(options.reference).expanduser()
        if not given.exists():
            raise LexisegError(f"--reference: there is no file or folder {given}")
        source = partner_in(given, path.stem, path) if given.is_dir() else given
    else:
        places = (path.with_suffix(".wrd"), path.parent.parent / "wrd" / f"{path.stem}.wrd")
        source = next((place for place in places if place != path and place.is_file()), None)
    if source is None:
        return {}
    document.chose("reference from", options.reference or "*.wrd")
    words = _without_silences(_read_spans(document, source, options), options)
    alone = len(recordings) == len(words) == 1  # then their names need not agree
    return dict(zip(recordings, words.values(), strict=True)) if alone else words
