"""ELAN: word, confidence and translation tiers under the text, in a copy or in a new file."""

from __future__ import annotations

from collections import defaultdict
from pathlib import Path

from lexiseg.errors import LexisegError
from lexiseg.exports import ExportOptions
from lexiseg.exports.eaf_document import ASSOCIATION, INCLUDED, SUBDIVISION, Document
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
from lexiseg.formats.xml import Element, parse_xml
from lexiseg.runs.run import Run


def write(run: Run, options: ExportOptions) -> dict[Path, bytes]:
    return {
        recording.path: (_annotated if recording.original else _new)(recording).serialise()
        for recording in recordings(run, "eaf")
    }


def _annotated(recording: Recording) -> Document:
    document = Document(parse_xml(recording.path, recording.original))
    document.rename_tiers(set_aside(tier.get("TIER_ID") for tier in document.tiers))
    tier_of = document.tiers_by_annotation()
    groups: dict[Element, list[Line]] = defaultdict(list)
    for line in recording.lines:
        first = line.utterance.anchor.partition(" ")[0]
        if first not in tier_of:
            raise LexisegError(f"{recording.path} changed while it was read. Segment it again.")
        groups[tier_of[first]].append(line)
    for tier, lines in groups.items():
        owner = tier.get("TIER_ID")
        anchors = [line.utterance.anchor for line in lines]
        if any(" " in anchor for anchor in anchors):
            # Found words may cross these annotations, and a word has only one parent.
            _add_track(document, "lexiseg-utterances", owner, single_track(lines))
        else:
            _add_words(document, tier, anchors, lines, owner)
    return document


def _new(recording: Recording) -> Document:
    document = Document.empty()
    for owner, track in tracks(recording.lines).items():
        tier, anchors = _add_track(document, "transcription", owner, track)
        translations = [placed.line.utterance.translation for placed in track]
        _add_values(document, tier_name("translation", owner), tier, anchors, translations)
    return document


def _add_track(
    document: Document, kind: str, owner: str, track: list[Placed]
) -> tuple[Element, list[str]]:
    """A timed tier of utterances with their words under it, and the utterances' annotation ids."""
    lines = [placed.line for placed in track]
    tier = document.add_tier(tier_name(kind, owner), participant=lines[0].utterance.speaker)
    anchors = [document.add_timed(tier, p.start, p.end, p.line.utterance.text) for p in track]
    _add_words(document, tier, anchors, lines, owner, timed=all(line.word_times for line in lines))
    return tier, anchors


def _add_words(
    document: Document,
    parent: Element,
    anchors: list[str],
    lines: list[Line],
    owner: str,
    timed: bool = False,
) -> None:
    tier = document.add_tier(tier_name(WORDS, owner), parent, INCLUDED if timed else SUBDIVISION)
    ids: list[str] = []
    for anchor, line in zip(anchors, lines, strict=True):
        if timed:
            pairs = zip(line.words, line.word_times, strict=True)
            ids += [document.add_timed(tier, *times, word.text) for word, times in pairs]
        else:
            for index, word in enumerate(line.words):
                ids.append(
                    document.add_reference(tier, anchor, word.text, ids[-1] if index else "")
                )
    words = [word for line in lines for word in line.words]
    _add_values(document, tier_name(CONFIDENCE, owner), tier, ids, [w.confidence for w in words])
    _add_values(document, tier_name(TRANSLATION, owner), tier, ids, [w.translation for w in words])


def _add_values(
    document: Document, name: str, parent: Element, anchors: list[str], values: list[str]
) -> None:
    """A tier with at most one value for each annotation of `parent`."""
    tier = document.add_tier(name, parent, ASSOCIATION)
    for anchor, value in zip(anchors, values, strict=True):
        if value:
            document.add_reference(tier, anchor, value)
