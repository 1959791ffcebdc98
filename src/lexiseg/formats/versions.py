"""Utterances that come in several versions: writing systems, and languages of translation."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from lexiseg.formats import roles
from lexiseg.formats.options import ReadOptions
from lexiseg.formats.records import Document

Versions = dict[str, str]  # text by its label, such as a language code
LITERAL = "lit-"


def choose_texts(
    document: Document, kind: str, texts: Sequence[Versions], options: ReadOptions
) -> list[str]:
    counts = _count(texts)
    if not counts:
        return [""] * len(texts)
    asked = roles.requested(roles.TEXT, counts, options)
    if asked == []:
        raise roles.cannot_choose(document, roles.TEXT, kind, counts, options)
    order = {label: rank for rank, label in enumerate(asked or counts)}
    chosen = roles.fullest(order, counts)
    document.chose(f"text from {kind}", str(chosen))
    if not asked and (others := {label: n for label, n in counts.items() if label != chosen}):
        document.notes.append(f"--text can choose: {roles.listed(others)}")
    return _pick(texts, chosen, strict=bool(asked))


def choose_translations(
    document: Document, translations: Sequence[Versions], options: ReadOptions
) -> list[str]:
    counts = _count(translations)
    ranks = {label: int(label.startswith(LITERAL)) for label in counts}
    chosen = roles.choose_translation(document, "language", counts, options, ranks)
    return _pick(translations, chosen, strict=bool(options.translation))


def _count(utterances: Sequence[Versions]) -> Counter[str]:
    return Counter(label for versions in utterances for label, text in versions.items() if text)


def _pick(utterances: Sequence[Versions], chosen: str | None, strict: bool) -> list[str]:
    """A label that never stands beside the chosen one is a wrong code for the same thing."""
    if chosen is None or strict:
        return [versions.get(chosen or "", "") for versions in utterances]
    rivals = _count([versions for versions in utterances if versions.get(chosen)])
    return [
        versions.get(chosen)
        or next((text for label, text in versions.items() if text and label not in rivals), "")
        for versions in utterances
    ]
