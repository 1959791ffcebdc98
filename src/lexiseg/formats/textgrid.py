"""Praat's TextGrids: tiers of phones, of words or of whole utterances."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from pathlib import Path

from lexiseg.formats import roles, timeline
from lexiseg.formats.options import ReadOptions
from lexiseg.formats.praat import Tier, parse_textgrid
from lexiseg.formats.records import Document, Record, Span, one_line
from lexiseg.formats.roles import EXPORTED, EXPORTED_WORDS, PHONES, TEXT, TRANSLATION, WORDS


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
    if (options.text or "").startswith(EXPORTED_WORDS):
        options = replace(options, text=None)
    exported = {name: t for name, t in tiers.items() if name.startswith(EXPORTED_WORDS)}
    tiers = {name: tier for name, tier in tiers.items() if not name.startswith(EXPORTED)}
    exported = {} if options.text else exported
    chosen = _choose_text(document, tiers, exported, options)
    others = {name: tier for name, tier in tiers.items() if name not in chosen}
    for name in chosen:
        tier = tiers[name]
        # Another speaker's translations and words are not this one's.
        strangers = {tiers[other].speaker for other in chosen} - {tier.speaker}
        own = {name: other for name, other in others.items() if other.speaker not in strangers}
        records = _utterances(document, tier, own, options)
        if exported:
            words = exported.get(f"{EXPORTED_WORDS}@{name}") or exported.get(EXPORTED_WORDS)
            texts = timeline.labels_within(records, words.spans if words else [])
            records = [replace(r, text=t, timing=None) for r, t in zip(records, texts, strict=True)]
        document.records += records
    if exported:
        document.spaces = "words"
        document.choices.append(f"words from tier {EXPORTED_WORDS!r}")
    document.records.sort(key=lambda record: record.start or 0)
    for number, record in enumerate(document.records, 1):
        record.id = f"{path.stem}_{number}"
    return document


def _spoken(tier: Tier, position: int, options: ReadOptions) -> _Spoken:
    """Speakers are named as in ELAN (tx@Ana) or as by aligners (Ana - phones)."""
    named = re.fullmatch(r".*?@(.+)|(.+?) - .*", tier.name)
    labels = [one_line(item.label) for item in tier.items]
    silent = {label: timeline.is_silence(label, options) for label in set(labels)}
    if tier.name.startswith(EXPORTED):  # a found word may be spelled like a silence
        silent = {label: not label for label in silent}
    indices = [index for index, label in enumerate(labels) if not silent[label]]
    indices.sort(key=lambda index: tier.items[index].start)
    spans = [Span(*tier.items[index][:2], labels[index]) for index in indices]
    return _Spoken(tier, position, (named[1] or named[2]) if named else "", spans, indices)


def _choose_text(
    document: Document,
    tiers: dict[str, _Spoken],
    exported: dict[str, _Spoken],
    options: ReadOptions,
) -> list[str]:
    """One tier for each speaker."""
    chosen = [source for name in exported if (source := name.partition("@")[2]) in tiers]
    chosen = chosen or roles.requested(TEXT, tiers, options)  # type: ignore[assignment]
    if chosen is None:
        untaken = [name for name in tiers if TRANSLATION.rank(name) == roles.UNRANKED]
        chosen = roles.best(PHONES, tiers) or roles.best(TEXT, tiers) or roles.best(WORDS, tiers)
        chosen = chosen or untaken
        if len(chosen) > 1 and _say_the_same([tiers[name] for name in chosen]):
            chosen = []
    if not chosen:
        counts = {name: len(tier.spans) for name, tier in tiers.items()}
        raise roles.cannot_choose(document, TEXT, "tier", counts, options)
    document.choices += [f"text from tier {name!r}" for name in chosen]
    return chosen


def _say_the_same(tiers: list[_Spoken]) -> bool:
    """Whether tiers may be rival candidates, rather than different speakers."""
    named = all(min(r.rank(t.tier.name) for r in (PHONES, TEXT, WORDS)) < 100 for t in tiers)
    if not named or len({tier.speaker for tier in tiers}) == len(tiers):
        return not named
    first = timeline.Timeline(tiers[0].spans)
    overlapping = sum(first.most_overlapped(span) is not None for span in tiers[1].spans)
    return overlapping > 0.7 * len(tiers[1].spans)


def _utterances(
    document: Document, tier: _Spoken, others: dict[str, _Spoken], options: ReadOptions
) -> list[Record]:
    counts = {name: len(other.spans) for name, other in others.items()}
    translation = roles.choose_translation(document, "tier", counts, options)
    translations = others[translation].spans if translation else []
    level = timeline.level(tier.spans, WORDS.rank(tier.tier.name) < roles.UNRANKED)
    if level == "words" and PHONES.rank(tier.tier.name) < roles.UNRANKED:
        level = "phones"
    if level == "utterances" or TEXT.rank(tier.tier.name) < 2 <= len(tier.spans) * (
        level == "words"
    ):
        parts = [slice(index, index + 1) for index in range(len(tier.spans))]
    else:
        parts = list(timeline.group(tier.spans, translations))
        document.spaces = level
    records = [timeline.joined("", tier.spans[part]) for part in parts]
    met = timeline.labels_within(records, translations)
    for record, part, translated in zip(records, parts, met, strict=True):
        first, last = tier.indices[part.start], tier.indices[part.stop - 1]
        record.anchor = f"{tier.position}:{first}:{last + 1}"
        record.speaker, record.translation = tier.speaker, translated
    if level == "phones":
        asked = roles.requested(WORDS, others, options)
        if asked == []:
            raise roles.cannot_choose(document, WORDS, "tier", counts, options)
        names = asked or roles.best(WORDS, others)
        document.choices += [f"reference from tier {name!r}" for name in names[:1]]
        words = others[names[0]].spans if names else None
        extent = (tier.tier.start, tier.tier.end)
        timeline.add_timing(records, [tier.spans[part] for part in parts], extent, words)
    return records
