"""Timed labels, as aligners, phone recognisers and unit discovery write them.

A line is `start end label`, `recording start end label`, or CTM's
`recording channel start duration label`.
"""

from __future__ import annotations

import math
import re
from collections import Counter, defaultdict
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from statistics import median

from lexiseg.errors import LexisegError
from lexiseg.formats import timeline
from lexiseg.formats.files import read_lines
from lexiseg.formats.options import ReadOptions
from lexiseg.formats.parallel import Partners
from lexiseg.formats.records import Document, Span, UnreadableError

LONG_RECORDING = 500  # labels; a shorter recording is one utterance, whatever pauses it has
_TIME = r"\d+(?:[.,]\d*)?(?:[eE][-+]?\d+)?"
_SPAN = rf"(?P<start>{_TIME})\s+(?P<end>{_TIME})"
_CTM = re.compile(rf"(?P<name>\S+)\s+(?P<channel>\S+)\s+{_SPAN}\s+(?P<label>\S+).*")
_NAMED = re.compile(rf"(?P<name>\S+)\s+{_SPAN}\s+(?P<label>\S+)")
_BARE = re.compile(rf"{_SPAN}(?:\s+(?P<label>.*))?")
_IGNORED = re.compile(r";;|#|\\\s|$")  # comments, and Audacity's frequency ranges
_POSITION = re.compile("_[BIES]$")  # Kaldi's: begins, inside, ends, or is a whole word


def layout_of(lines: list[str]) -> re.Pattern[str] | None:
    """The form that most of `lines` have."""
    lines = [line for line in map(str.strip, lines) if not _IGNORED.match(line)]
    for layout in (_CTM, _NAMED, _BARE):
        found = [match for line in lines if (match := layout.fullmatch(line))]
        times = [(_number(match["start"]), _number(match["end"])) for match in found]
        if layout is _CTM:  # a duration; and unit numbers alone are no times
            fits = sum(not match["end"].isdecimal() for match in found)
        else:
            fits = sum(start <= end for start, end in times)
        if 2 * fits > len(lines):
            return layout
    return None


def read(path: Path, options: ReadOptions) -> Document:
    document = Document(path, "timed labels")
    recordings = _read_spans(document, path, options)
    spoken = {name: _spoken(spans, options) for name, spans in recordings.items()}
    sample = [span for spans in list(spoken.values())[:20] for span in spans[:1000]]
    level = timeline.level(sample, path.suffix.lower() in (".wrd", ".words"))
    if level == "words" and (path.suffix.lower() == ".phn" or options.spaces == "phones"):
        level = "phones"
    words = _reference(document, options) if level == "phones" else {}
    document.spaces = None if level == "utterances" else level
    for name, spans in spoken.items():
        if not spans:
            document.notes.append("a recording with nothing but silence is left out")
            continue
        if level == "utterances":
            parts = [spans[index : index + 1] for index in range(len(spans))]
        else:
            pause = timeline.PAUSE if len(spans) > LONG_RECORDING else math.inf
            parts = [spans[part] for part in timeline.group(spans, (), pause)]
        names = [f"{name}_{n + 1}" for n in range(len(parts))] if len(parts) > 1 else [name]
        records = list(map(timeline.joined, names, parts))
        if level == "phones":
            extent = (recordings[name][0].start, recordings[name][-1].end)
            own = (
                words.get(name)
                if len(recordings) + len(words) > 2
                else next(iter(words.values()), None)
            )
            timeline.add_timing(records, parts, extent, own)
        document.records += records
    return document


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _spoken(spans: list[Span], options: ReadOptions) -> list[Span]:
    silent = {label: timeline.is_silence(label, options) for label in {s.label for s in spans}}
    return [span for span in spans if not silent[span.label]]


def _read_spans(document: Document, path: Path, options: ReadOptions) -> dict[str, list[Span]]:
    """Each recording's labels, in seconds and in order."""
    lines = read_lines(path, options.encoding)
    layout = _CTM if path.suffix.lower() == ".ctm" else layout_of(lines[:30])
    if layout is None:
        if not any(map(str.strip, lines)):
            return {}
        raise UnreadableError(f"{path}: its lines are not `start end label`, nor CTM")
    recordings: dict[tuple[str, str], list[Span]] = defaultdict(list)
    labels: dict[str, str] = {}  # one string for each, however often it occurs
    faults = replace(document, path=path)
    for number, line in enumerate(map(str.strip, lines), 1):
        if not (match := layout.fullmatch(line)):
            if not _IGNORED.match(line) and not (number == 1 and "start" in line.lower()):
                faults.report(number, f"not a timed label: {line[:40]!r}; left out")
            continue
        fields = match.groupdict("")
        start, end = _number(fields["start"]), _number(fields["end"])
        end = round(start + end, 6) if layout is _CTM else end
        if not start <= end < math.inf:
            faults.report(number, "a label that ends before it starts; left out")
            continue
        if (label := fields["label"]) not in labels:
            labels[label] = _POSITION.sub("", re.sub(r"\s+-\d+\.\d+.*", "", label))  # HTK's score
        key = (fields.get("name", path.stem), fields.get("channel", ""))
        recordings[key].append(Span(start, end, labels[label]))
    channels = Counter(name for name, _ in recordings)
    return {
        name if channels[name] == 1 else f"{name}_{channel}": _in_seconds(document, sorted(spans))
        for (name, channel), spans in recordings.items()
    }


def _in_seconds(document: Document, spans: list[Span]) -> list[Span]:
    """Whole numbers count some smaller unit. A phone or word's usual length tells which."""
    if not all(span.start.is_integer() and span.end.is_integer() for span in spans):
        return spans
    usual = median(span.end - span.start for span in spans)
    units = (
        (100_000, 10**7, "HTK's 100 ns"),
        (500, 16_000, "samples at 16 kHz"),
        (30, 1000, "milliseconds"),
        (3, 100, "frames of 10 ms"),
    )
    for least, per_second, unit in units:
        if usual >= least:
            document.notes.append(f"times are read as {unit}")
            return [Span(s.start / per_second, s.end / per_second, s.label) for s in spans]
    return spans


_partners = lru_cache(maxsize=1)(lambda folder, changed: Partners(folder))


def _reference(document: Document, options: ReadOptions) -> dict[str, list[Span]]:
    """Timed words: those asked for, or in a .wrd file beside the phones or in a sister folder."""
    path = document.path
    assert path
    beside = path.with_suffix(".wrd")
    places = [beside, path.parent.parent / "wrd" / beside.name]
    if options.reference:
        given = Path(options.reference)
        if not given.exists():
            raise LexisegError(f"--reference: there is no file or folder {given}")
        places = [given]
        if given.is_dir():
            partner = _partners(given.resolve(), given.stat().st_mtime_ns).of(path.stem, path)
            places = [partner] if partner else []
    for place in places:
        if place.is_file() and place != path:
            document.choices.append(f"reference from {place.suffix or place.name} files")
            words = _read_spans(document, place, options)
            return {name: _spoken(spans, options) for name, spans in words.items()}
    return {}
