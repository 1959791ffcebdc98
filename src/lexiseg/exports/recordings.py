"""Utterances sorted into files and tiers, for the formats that lay them on a time line."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from operator import attrgetter
from pathlib import Path
from urllib.parse import quote

from lexiseg.exports import SUFFIXES
from lexiseg.exports.interlinear import Line, lines, milliseconds
from lexiseg.runs.run import Run

SECONDS_PER_PHONE = 0.1  # for text that has no times
_QUICKEST = 0.002  # seconds per phone; ELAN counts in milliseconds
_MOST_OVERLAPS = 8  # for one speaker; with more, the times are those of separate recordings
_start = attrgetter("start")


@dataclass(frozen=True)
class Recording:
    path: Path  # relative to the export's folder
    lines: list[Line]
    original: bytes  # the source, if it is in the export's format


@dataclass(frozen=True, slots=True)
class Placed:
    line: Line
    start: float
    end: float


def recordings(run: Run, to: str) -> list[Recording]:
    """One for each source file or, where a file of timed labels holds several, each recording."""
    groups: dict[tuple[str, str], list[Line]] = defaultdict(list)
    for line in lines(run):
        groups[line.utterance.source, _inner_recording(run, line)].append(line)
    copies = {key for key, group in groups.items() if run.source_format(group[0].utterance) == to}
    root = os.path.commonpath([source.parent for source in run.inputs] or [Path()])
    taken: set[str] = set()
    found = {}
    for key in sorted(groups, key=lambda key: key not in copies):  # so that copies keep their names
        source, inner = key
        path = Path(source).relative_to(root) if source else Path(_file_name(run.dataset.name))
        stem = path.parent / (_file_name(inner) if inner else path.stem)
        suffix = path.suffix if path.suffix.lower() == SUFFIXES[to].lower() else SUFFIXES[to]
        name = next(name for name in _numbered(str(stem), suffix) if name.lower() not in taken)
        taken.add(name.lower())
        found[key] = Recording(
            Path(name), groups[key], run.sources[source] if key in copies else b""
        )
    return [found[key] for key in groups]


def recording_name(run: Run, line: Line) -> str:
    return _inner_recording(run, line) or Path(line.utterance.source).stem


def tracks(group: list[Line], use_times: bool = True) -> dict[str, list[Placed]]:
    """Utterances by speaker, in time order. One that overlaps another gets a track of its own."""
    lanes: dict[str, list[list[Placed]]] = defaultdict(list)
    for placed in sorted(_place(group) if use_times else _fill(group, 0, 0), key=_start):
        own = lanes[placed.line.utterance.speaker]
        lane = next((lane for lane in own if lane[-1].end <= placed.start), None)
        if lane is not None:
            lane.append(placed)
        elif len(own) < _MOST_OVERLAPS:
            own.append([placed])
        else:
            return tracks(group, use_times=False)
    return {
        speaker + (f"#{number}" if number > 1 else ""): lane
        for speaker, own in lanes.items()
        for number, lane in enumerate(own, 1)
    }


def single_track(group: list[Line]) -> list[Placed]:
    """The utterances of one existing tier. Where rounding made two overlap, the second yields."""
    track: list[Placed] = []
    for placed in sorted(_place(group), key=_start):
        start = max(placed.start, track[-1].end) if track else placed.start
        track.append(Placed(placed.line, start, max(placed.end, start + 0.001)))
    return track


def tier_name(kind: str, owner: str) -> str:
    return f"{kind}@{owner}" if owner else kind


def set_aside(names: Iterable[str]) -> dict[str, str]:
    """New names for the tiers of an earlier export, which may hold the user's corrections."""
    names = list(names)
    prefixes = (f"lexiseg-old{number}-" for number in count(1))
    prefix = next(p for p in prefixes if not any(name.startswith(p) for name in names))
    ours = (n for n in names if n.startswith("lexiseg-") and not n.startswith("lexiseg-old"))
    return {name: prefix + name.removeprefix("lexiseg-") for name in ours}


def _inner_recording(run: Run, line: Line) -> str:
    """Timed labels name their recording, and one file may hold many."""
    utterance = line.utterance
    if run.dataset.times is None or utterance.source in run.sources:
        return ""
    return utterance.anchor or utterance.id


def _place(group: list[Line]) -> Iterator[Placed]:
    """An utterance with no times follows the one before it, within the gap if there is one."""
    clock = 0.0
    waiting: list[Line] = []
    for line in group:
        start, end = line.utterance.start, line.utterance.end
        if times := line.word_times:
            start, end = times[0][0], times[-1][1]
        if start is None or end is None or milliseconds(start) >= milliseconds(end):
            waiting.append(line)
            continue
        yield from _fill(waiting, clock, start)
        yield Placed(line, start, end)
        clock, waiting = end, []
    yield from _fill(waiting, clock, clock)


def _fill(group: list[Line], start: float, limit: float) -> Iterator[Placed]:
    sizes = [sum(word.phones for word in line.words) for line in group]
    room = (limit - start) / (sum(sizes) or 1)
    pace = min(room, SECONDS_PER_PHONE) if room >= _QUICKEST else SECONDS_PER_PHONE
    for line, size in zip(group, sizes, strict=True):
        end = int((start + size * pace) * 1000 + 1e-6) / 1000
        yield Placed(line, start, end)
        start = end


def _numbered(stem: str, suffix: str) -> Iterator[str]:
    yield stem + suffix
    yield from (f"{stem}-{number}{suffix}" for number in count(2))


def _file_name(name: str) -> str:
    """A name from inside a file must not lead out of the export's folder."""
    return "".join(quote(c, safe="") if c in '/\\:*?"<>|' or c < " " else c for c in name) or "text"
