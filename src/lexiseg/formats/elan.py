"""ELAN: which tiers hold the text and the translations, and how they join."""

from __future__ import annotations

import re
from collections import defaultdict
from itertools import combinations
from pathlib import Path

from lexiseg.formats import roles, timeline
from lexiseg.formats.eaf import Annotation, Tier, read_tiers
from lexiseg.formats.options import ReadOptions
from lexiseg.formats.records import Document, Record
from lexiseg.formats.roles import EXPORTED, EXPORTED_WORDS, TEXT, TRANSLATION, UNRANKED, WORDS
from lexiseg.formats.xml import parse_as

_NUMBERED = re.compile(r"(.{,80}?)[\d.]*\d[a-z]?")


def read(path: Path, options: ReadOptions) -> Document:
    document = Document(path, "ELAN")
    tiers = read_tiers(parse_as(path, "an ELAN file", "ANNOTATION_DOCUMENT"), document)
    options = roles.without_exported(options)
    exported = {} if options.text else _exported(tiers)
    tiers = {name: t for name, t in tiers.items() if t.filled and not name.startswith(EXPORTED)}
    chosen = [tiers[name] for name in exported if name in tiers]
    chosen = chosen or _choose_text(document, tiers, options)
    document.choices += [("text from tier", tier.name) for tier in chosen]
    others = {name: tier for name, tier in tiers.items() if tier not in chosen}
    if roles.requested(TRANSLATION, others, options) == []:
        raise roles.cannot_choose(document, TRANSLATION, "tier", _counts(others), options)
    for tier in chosen:
        translation = _choose_translation(document, tier, chosen, others, options)
        records = _utterances(document, tier, translation)
        if exported:
            _take_words(records, exported.get(tier.name) or exported.get(""), tier)
        document.records += records
    if exported:
        roles.chose_exported(document)
    timeline.number_by_time(document.records, path.stem)
    return document


def _counts(tiers: dict[str, Tier]) -> dict[str, int]:
    return {name: len(tier.filled) for name, tier in tiers.items()}


def _choose_text(document: Document, tiers: dict[str, Tier], options: ReadOptions) -> list[Tier]:
    """One tier for each speaker."""
    names = roles.requested(TEXT, tiers, options)
    if names is not None:
        chosen = [tiers[name] for name in names]
    else:
        chosen = _conventional(tiers)
        if any(_are_rivals(*pair) for pair in combinations(chosen, 2)):
            chosen = []
    if not chosen:
        raise roles.cannot_choose(document, TEXT, "tier", _counts(tiers), options)
    return chosen


def _conventional(tiers: dict[str, Tier]) -> list[Tier]:
    """Known by its name, by its type's name, by being what is translated, or by being left over."""
    usable = {
        name: tier
        for name, tier in tiers.items()
        if not _is_numbering(tier)
        if not (tier.parent and roles.is_aside(tier.kind)) or TEXT.is_name(name)
    }
    others = [tier for name, tier in usable.items() if roles.could_be_text(name)]
    kinds = roles.best(TEXT, {tier.kind for tier in others})
    translated = {tier.parent for tier in tiers.values() if TRANSLATION.fits(tier.name)}
    return (
        _best_named(usable)
        or [tier for tier in others if tier.kind in kinds]
        or [tier for tier in others if tier in translated]
        or [tiers[name] for name in roles.best(WORDS, usable)]
        or [tier for tier in others if WORDS.is_name(tier.kind)]
        or [tier for tier in others if tier.parent is None]
        or others
    )


def _best_named(tiers: dict[str, Tier]) -> list[Tier]:
    """The most conventional name, and then each further speaker's, who may follow another habit."""
    chosen = [tiers[name] for name in roles.best(TEXT, tiers)]
    for name in sorted(filter(TEXT.fits, tiers), key=TEXT.rank):
        tier = tiers[name]
        if tier.speaker and all(_take_turns(tier, other) for other in chosen):
            chosen.append(tier)
    return chosen


def _take_turns(one: Tier, other: Tier) -> bool:
    apart = one.lineage[-1] is not other.lineage[-1] and one.speaker != other.speaker
    return apart and not _coincide(one, other)


def _coincide(one: Tier, other: Tier) -> bool:
    return timeline.coincide([a.span for a in one.filled], [a.span for a in other.filled])


def _is_numbering(tier: Tier) -> bool:
    """Whether it holds references, such as story.001."""
    values = [annotation.value for annotation in tier.filled]
    stems = [found[1] for found in map(_NUMBERED.fullmatch, values) if found]
    if len(values) == 1:
        return stems == [""]
    return len(stems) >= 0.9 * len(values) and len(set(stems)) <= 1 + len(values) // 10


def _are_rivals(one: Tier, other: Tier) -> bool:
    """Whether two tiers may say the same, rather than belong to two speakers."""
    if one.lineage[-1] is other.lineage[-1]:
        return True
    if one.speaker and other.speaker and one.speaker != other.speaker:
        return False
    return _coincide(one, other)


def _choose_translation(
    document: Document, text: Tier, texts: list[Tier], tiers: dict[str, Tier], options: ReadOptions
) -> Tier | None:
    """Among the tiers that are not another speaker's."""
    tops = {tier.lineage[-1] for tier in texts} - {text.lineage[-1]}
    strangers = {tier.speaker for tier in texts} - {text.speaker}
    own = {
        name: tier
        for name, tier in tiers.items()
        if tier.lineage[-1] is text.lineage[-1]
        or (tier.lineage[-1] not in tops and tier.speaker not in strangers)
    }
    if options.translation and not roles.matching(options.translation, list(own)):
        return None
    ranks = {name: TRANSLATION.rank(name) for name in own}
    if min(ranks.values(), default=UNRANKED) == UNRANKED:
        sentences = {name: t for name, t in own.items() if len(t.filled) <= 1.2 * len(text.filled)}
        ranks |= {
            n: TRANSLATION.rank(t.kind) for n, t in sentences.items() if not roles.is_aside(n)
        }
    name = roles.choose_translation(document, "tier", _counts(own), options, ranks)
    return own[name] if name else None


def _under(tier: Tier, ancestor: Tier) -> dict[Annotation, list[Annotation]]:
    """The filled annotations of `tier`, by the annotation of `ancestor` that they hang from."""
    groups = defaultdict(list)
    steps = tier.lineage.index(ancestor)
    for annotation in tier.filled:
        above = annotation
        for _ in range(steps):
            above = above.parent or above
        groups[above].append(annotation)
    return groups


def _utterances(document: Document, text: Tier, translation: Tier | None) -> list[Record]:
    """An utterance is what one translation covers. Single words are joined even without one."""
    lineage = translation.lineage if translation else []
    shared = next((tier for tier in lineage if tier in text.lineage), None)
    if translation and shared and not any(t.is_timed for t in lineage[: lineage.index(shared)]):
        translations = _under(translation, shared)
        return [
            _record(text, annotations, above, translations.get(above, []))
            for above, annotations in _under(text, shared).items()
        ]

    spans = [annotation.span for annotation in translation.filled] if translation else []
    filled = text.filled
    own = [annotation.span for annotation in filled]
    single = sum(" " not in a.value and len(a.value) < 20 for a in filled) > 0.9 * len(filled)
    holder = next((t for t in text.lineage if len(_under(text, t)) < len(filled)), None)
    if single and holder:
        records = [_record(text, group, above) for above, group in _under(text, holder).items()]
    elif text.is_timed and timeline.level(own, text.name) != "utterances":
        parts = timeline.group(own, spans)
        records = [_record(text, filled[part]) for part in parts]
    else:
        records = [_record(text, [annotation]) for annotation in filled]
    for record, met in zip(records, timeline.labels_within(records, spans), strict=True):
        record.translation = met
    return records


def _record(
    tier: Tier,
    annotations: list[Annotation],
    above: Annotation | None = None,
    translations: list[Annotation] | None = None,
) -> Record:
    joined = above and len(annotations) > 1
    return Record(
        id="",
        text=" ".join(annotation.value for annotation in annotations),
        translation=" ".join(annotation.value for annotation in translations or ()),
        speaker=tier.speaker,
        start=above.start if above and joined else annotations[0].start,
        end=above.end if above and joined else annotations[-1].end,
        anchor=" ".join(annotation.id for annotation in annotations),
    )


def _exported(tiers: dict[str, Tier]) -> dict[str, Tier]:
    """The word tiers that `export` added, by the name of the text tier, where that is known."""
    found = {}
    for name, tier in tiers.items():
        if name.startswith(EXPORTED_WORDS) and tier.parent:
            own = not tier.parent.name.startswith(EXPORTED)
            found[tier.parent.name if own else name.partition("@")[2]] = tier
    return found


def _take_words(records: list[Record], words: Tier | None, text: Tier) -> None:
    """Put the exported words, which the user may have corrected, in place of the text."""
    groups = _under(words, words.parent) if words and words.parent else {}
    said = {above: " ".join(word.value for word in group) for above, group in groups.items()}
    if words and words.parent is text:
        by_id = {above.id: value for above, value in said.items()}
        texts = [" ".join(by_id.get(name, "") for name in r.anchor.split()) for r in records]
    else:
        spans = [above.span._replace(label=value) for above, value in said.items()]
        texts = timeline.labels_within(records, spans)
    for record, value in zip(records, texts, strict=True):
        record.text = value.strip()
