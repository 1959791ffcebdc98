"""Praat's TextGrids: tiers of phones, of words or of whole utterances."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

from lexiseg.formats import roles, timeline
from lexiseg.formats.options import ReadOptions
from lexiseg.formats.praat import Tier, parse_textgrid
from lexiseg.formats.records import Document, Record, Span, one_line
from lexiseg.formats.roles import EXPORTED, EXPORTED_WORDS, PHONES, TEXT, WORDS


@dataclass
class _Spoken:
    """An interval tier without its silences."""

    tier: Tier
    position: int
    speaker: str
    spans: list[Span]
    indices: list[int]  # of each span among the tier's intervals


def read(path: Path, options: ReadOptions) -> Document:
    document = Document(path, "TextGrid")
    tiers: dict[str, _Spoken] = {}
    for position, tier in enumerate(parse_textgrid(path, encoding=options.encoding).tiers):
        if tier.is_interval and (spoken := _spoken(tier, position, options)).spans:
            tiers[f"{tier.name} ({position + 1})" if tier.name in tiers else tier.name] = spoken
    options = roles.without_exported(options)
    exported = {  # by the text tier or the speaker whose words they hold
        name.partition("@")[2]: tier.spans
        for name, tier in tiers.items()
        if name.startswith(EXPORTED_WORDS) and not options.text
    }
    tiers = {name: tier for name, tier in tiers.items() if not name.startswith(EXPORTED)}
    chosen = [name for name in exported if name in tiers]
    if len(chosen) < len(exported) or not chosen:
        rest = {name: tier for name, tier in tiers.items() if name not in chosen}
        chosen += _choose_text(document, rest, options)
    others = {name: tier for name, tier in tiers.items() if name not in chosen}
    for name in chosen:
        text = tiers[name]
        document.chose("text from tier", name)
        # Another speaker's translations and words are not this one's.
        strangers = {tiers[other].speaker for other in chosen} - {text.speaker}
        own = {key: other for key, other in others.items() if other.speaker not in strangers}
        if len(chosen) > 1 and not text.speaker:  # then only their times tell whose they are
            own = {key: t for key, t in own.items() if timeline.coincide(text.spans, t.spans)}
        records = _utterances(document, text, own, options)
        if exported:
            words = exported.get(name) or exported.get(text.speaker, [])
            texts = timeline.labels_within(records, words)
            records = [replace(r, text=t, timing=None) for r, t in zip(records, texts, strict=True)]
        document.records += records
    if exported:
        roles.chose_exported(document)
    timeline.number_by_time(document.records, path.stem)
    return document


def _spoken(tier: Tier, position: int, options: ReadOptions) -> _Spoken:
    """Speakers are named as in ELAN (tx@Ana) or as by aligners (Ana - phones)."""
    named = re.fullmatch(r".*?@(.+)|(.+?) - .*", tier.name)
    labels = [one_line(item.label) for item in tier.items]
    # A word that lexiseg found may be spelled like a silence.
    silent = {""} if tier.name.startswith(EXPORTED) else timeline.silences(labels, options)
    indices = [index for index, label in enumerate(labels) if label not in silent]
    indices.sort(key=lambda index: tier.items[index].start)
    spans = [tier.items[index]._replace(label=labels[index]) for index in indices]
    return _Spoken(tier, position, (named[1] or named[2]) if named else "", spans, indices)


def _choose_text(document: Document, tiers: dict[str, _Spoken], options: ReadOptions) -> list[str]:
    """One tier for each speaker."""
    chosen = roles.requested(TEXT, tiers, options)
    if chosen is None:
        chosen = roles.best(PHONES, tiers) or roles.best(TEXT, tiers) or roles.best(WORDS, tiers)
        for one, other in combinations([tiers[name] for name in chosen], 2):
            if one.speaker == other.speaker and timeline.coincide(one.spans, other.spans):
                chosen = []
        if chosen and not roles.best(PHONES, tiers):
            _add_other_speakers(chosen, tiers)
        rest = [name for name in tiers if roles.could_be_text(name)]
        chosen = chosen or (rest if len(rest) == 1 else [])
    if not chosen:
        raise roles.cannot_choose(document, TEXT, "tier", _counts(tiers), options)
    return chosen


def _add_other_speakers(chosen: list[str], tiers: dict[str, _Spoken]) -> None:
    """Text at other times is another speaker's, whose tier may be named by another habit."""
    for name in sorted(filter(TEXT.fits, tiers), key=TEXT.rank):
        if not any(timeline.coincide(tiers[name].spans, tiers[other].spans) for other in chosen):
            chosen.append(name)


def _counts(tiers: dict[str, _Spoken]) -> dict[str, int]:
    return {name: len(tier.spans) for name, tier in tiers.items()}


def _utterances(
    document: Document, text: _Spoken, others: dict[str, _Spoken], options: ReadOptions
) -> list[Record]:
    translation = roles.choose_translation(document, "tier", _counts(others), options)
    translations = others[translation].spans if translation else []
    level = timeline.level(text.spans, text.tier.name)
    if level == "utterances":
        parts = [slice(index, index + 1) for index in range(len(text.spans))]
    else:
        parts = timeline.group(text.spans, translations)
        document.spaces = level
    records = [timeline.joined(text.spans[part]) for part in parts]
    met = timeline.labels_within(records, translations)
    for record, part, translated in zip(records, parts, met, strict=True):
        first, last = text.indices[part.start], text.indices[part.stop - 1]
        record.anchor = f"{text.position}:{first}:{last + 1}"
        record.speaker, record.translation = text.speaker, translated
    if level == "phones":
        phones = [text.spans[part] for part in parts]
        extent = (text.tier.start, text.tier.end)
        timeline.add_timing(records, phones, extent, _reference(document, others, options))
    return records


def _reference(
    document: Document, tiers: dict[str, _Spoken], options: ReadOptions
) -> list[Span] | None:
    asked = roles.requested(WORDS, tiers, options)
    if asked == []:
        raise roles.cannot_choose(document, WORDS, "tier", _counts(tiers), options)
    for name in asked or roles.best(WORDS, tiers):
        document.chose("reference from tier", name)
        return tiers[name].spans
    return None
