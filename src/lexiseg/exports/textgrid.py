"""Praat: word, confidence and translation tiers after the others, in a copy or in a new file."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

from lexiseg.exports import ExportOptions
from lexiseg.exports.interlinear import CONFIDENCE, TRANSLATION, WORDS, Line
from lexiseg.exports.recordings import (
    Placed,
    Recording,
    recordings,
    set_aside,
    single_track,
    tier_name,
    tracks,
)
from lexiseg.formats.praat import TextGrid, Tier, parse_textgrid
from lexiseg.formats.records import Span
from lexiseg.runs.run import Run


def write(run: Run, options: ExportOptions) -> dict[Path, bytes]:
    encoding = run.dataset.reading.conventions.get("encoding")
    files = {}
    for recording in recordings(run, "textgrid"):
        grid = _annotated(recording, encoding) if recording.original else _new(recording)
        files[recording.path] = "\n".join((*_long_form(grid), "")).encode()
    return files


def _annotated(recording: Recording, encoding: str | None) -> TextGrid:
    grid = parse_textgrid(recording.path, recording.original, encoding)
    names = set_aside(tier.name for tier in grid.tiers)
    tiers = [replace(tier, name=names.get(tier.name, tier.name)) for tier in grid.tiers]
    groups: dict[int, list[Line]] = defaultdict(list)
    for line in recording.lines:
        groups[int(line.utterance.anchor.partition(":")[0])].append(line)
    for position, lines in groups.items():
        tiers += _word_tiers(grid, single_track(lines), grid.tiers[position].name)
    return replace(grid, tiers=tiers)


def _new(recording: Recording) -> TextGrid:
    by_speaker = tracks(recording.lines)
    start = min(track[0].start for track in by_speaker.values())
    grid = TextGrid(min(start, 0), max(track[-1].end for track in by_speaker.values()), [])
    for speaker, track in by_speaker.items():
        name = tier_name("transcription", speaker)
        spans = [(placed.start, placed.end) for placed in track]
        texts = [placed.line.utterance.text for placed in track]
        translations = [placed.line.utterance.translation for placed in track]
        grid.tiers.append(_tier(grid, name, spans, texts))
        grid.tiers.append(_tier(grid, tier_name("translation", speaker), spans, translations))
        grid.tiers.extend(_word_tiers(grid, track, name if speaker else ""))
    return grid


def _word_tiers(grid: TextGrid, track: list[Placed], owner: str) -> list[Tier]:
    spans = [span for placed in track for span in _word_spans(placed)]
    words = [word for placed in track for word in placed.line.words]
    return [
        _tier(grid, tier_name(WORDS, owner), spans, [word.text for word in words]),
        _tier(grid, tier_name(CONFIDENCE, owner), spans, [word.confidence for word in words]),
        _tier(grid, tier_name(TRANSLATION, owner), spans, [word.translation for word in words]),
    ]


def _word_spans(placed: Placed) -> list[tuple[float, float]]:
    """The words' own times or, failing that, shares of the utterance by their length in phones."""
    words = placed.line.words
    if spans := placed.line.word_times:
        return spans
    *stops, total = accumulate(word.phones for word in words)
    cuts = (round(placed.start + (placed.end - placed.start) * stop / total, 9) for stop in stops)
    return list(pairwise((placed.start, *cuts, placed.end)))


def _tier(
    grid: TextGrid, name: str, spans: Iterable[tuple[float, float]], labels: Iterable[str]
) -> Tier:
    """Praat wants intervals to cover the whole grid, so gaps become empty ones."""
    items, clock = [], grid.start
    for (start, end), label in zip(spans, labels, strict=True):
        if start > clock:
            items.append(Span(clock, start, ""))
        items.append(Span(max(start, clock), end, label))
        clock = end
    if clock < grid.end:
        items.append(Span(clock, grid.end, ""))
    return Tier(name, True, grid.start, grid.end, items)


def _long_form(grid: TextGrid) -> Iterator[str]:
    yield 'File type = "ooTextFile"\nObject class = "TextGrid"\n'
    yield from _fields(0, xmin=grid.start, xmax=grid.end)
    yield f"tiers? <exists> \nsize = {len(grid.tiers)} \nitem []: "
    for position, tier in enumerate(grid.tiers, 1):
        kind, items = ("IntervalTier", "intervals") if tier.is_interval else ("TextTier", "points")
        yield f"    item [{position}]:"
        yield from _fields(2, **{"class": kind}, name=tier.name, xmin=tier.start, xmax=tier.end)
        yield f"        {items}: size = {len(tier.items)} "
        for number, (start, end, label) in enumerate(tier.items, 1):
            yield f"        {items} [{number}]:"
            if tier.is_interval:
                yield from _fields(3, xmin=start, xmax=end, text=label)
            else:
                yield from _fields(3, number=start, mark=label)


def _fields(depth: int, **values: str | float) -> Iterator[str]:
    for name, value in values.items():
        if isinstance(value, str):
            text = '"' + value.replace('"', '""') + '"'
        else:
            text = np.format_float_positional(value, trim="-")
        yield f"{'    ' * depth}{name} = {text} "
