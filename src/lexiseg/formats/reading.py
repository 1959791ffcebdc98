"""The ways in: files or strings, as a corpus, as known sentences or as a word list."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from os import PathLike
from pathlib import Path
from typing import Any

from lexiseg.corpus import BOUNDARY
from lexiseg.dataset import Dataset, Reference
from lexiseg.errors import LexisegError
from lexiseg.formats.assemble import assemble
from lexiseg.formats.cutting import cut
from lexiseg.formats.folders import read_documents
from lexiseg.formats.joined import Seen
from lexiseg.formats.options import ReadOptions
from lexiseg.formats.records import Document, Record

Paths = str | PathLike[str] | Sequence[str | PathLike[str]]
_DEFAULTS = ReadOptions()
_LONG_WORD = 12  # phones


def read(paths: Paths, options: ReadOptions = _DEFAULTS) -> Dataset:
    """Files, and folders of them, as one corpus."""
    return _read(paths, options)


def from_strings(
    texts: Sequence[str],
    translations: Sequence[str] | None = None,
    options: ReadOptions = _DEFAULTS,
) -> Dataset:
    return assemble("text", [_document(texts, translations)], options)


def read_known(paths: Paths, like: Dataset) -> Dataset:
    """Segmented sentences, in the phones of `like`. Their words are `reference.ends`."""
    return _with_words(_read(paths, _as_words(like.reading.conventions), _seen(like)))


def known_from_strings(texts: Sequence[str], like: Dataset) -> Dataset:
    options = _as_words(like.reading.conventions)
    return _with_words(
        assemble("the known text", [_document(texts, None)], options, seen=_seen(like))
    )


def read_word_list(
    path: str | PathLike[str], conventions: Mapping[str, Any]
) -> list[tuple[str, ...]]:
    """Distinct words, each as its phones."""
    from lexiseg.formats.word_lists import read_entries  # it loads lxml

    entries = read_entries(Path(path).expanduser(), conventions.get("encoding"))
    words = words_from_strings(entries, conventions)
    if not words:
        raise LexisegError(f"{path} has no words in it")
    return words


def words_from_strings(
    entries: Sequence[str], conventions: Mapping[str, Any]
) -> list[tuple[str, ...]]:
    # Where spaces separate phones, they may do so here too; else an entry may be several words.
    spaces = None if conventions.get("spaces") == "phones" else "pauses"
    _, phones = cut(
        entries, ReadOptions(spaces=spaces, conventions=conventions or {"spaces": "words"})
    )
    return list(dict.fromkeys(phones.words()))


def _read(paths: Paths, options: ReadOptions, seen: Seen | None = None) -> Dataset:
    given = [paths] if isinstance(paths, str | PathLike) else paths
    places = [Path(path).expanduser() for path in given]
    documents, notes = read_documents(places, options)
    first = places[0].resolve()
    return assemble(first.name if first.is_dir() else first.stem, documents, options, notes, seen)


def _document(texts: Sequence[str], translations: Sequence[str] | None) -> Document:
    if translations is None:
        translations = [""] * len(texts)
    if len(texts) != len(translations):
        raise LexisegError(
            f"there are {len(texts)} utterances but {len(translations)} translations"
        )
    pairs = enumerate(zip(texts, translations, strict=True), 1)
    records = [Record(str(n), text.strip(), (other or "").strip()) for n, (text, other) in pairs]
    return Document(None, "plain text", records)


def _as_words(conventions: Mapping[str, Any]) -> ReadOptions:
    return ReadOptions(
        spaces="words",
        encoding=conventions.get("encoding"),
        conventions=conventions or {"spaces": "words"},
    )


def _with_words(known: Dataset) -> Dataset:
    """In known text, a line without spaces is one word."""
    known = _with_problems(known, *_spaces_inside_phones(known))
    if known.reference and known.reference.ends is not None:
        return known
    if known.times is not None:
        raise LexisegError(f"--known: {known.name} has timed phones, but no words that fit them")
    if known.corpus.lengths.mean() > _LONG_WORD:
        problem = f"{known.name} has no spaces, so each of its sentences is taken as one word"
        known = _with_problems(known, problem)
    return replace(known, reference=Reference(known.corpus.hints == BOUNDARY))


def _with_problems(dataset: Dataset, *problems: str) -> Dataset:
    reading = dataset.reading
    return replace(dataset, reading=replace(reading, problems=(*reading.problems, *problems)))


def _spaces_inside_phones(known: Dataset) -> Iterator[str]:
    """No boundary can fall inside a phone, so these sentences are not kept quite as given."""
    if known.spans is None:
        return
    wide = (known.spans[:, 1] - known.spans[:, 0] > 2).nonzero()[0]
    owners = known.corpus.utterance_of(wide).tolist()
    for owner, (start, stop) in zip(owners, known.spans[wide].tolist(), strict=True):
        utterance = known.utterances[owner]
        if " " in (phone := utterance.text[start:stop]):
            yield (
                f"known sentence {utterance.id}: {phone!r} is one phone, so the boundary moves to "
                "after it; to keep them apart, write a hyphen there in both texts"
            )


def _seen(dataset: Dataset) -> Seen:
    if not dataset.reading.conventions.get("inventory"):
        return {}
    corpus = dataset.corpus
    symbols = [corpus.inventory[phone] for phone in corpus.phones.tolist()]
    utterances = (symbols[start:stop] for start, stop in pairwise(corpus.offsets.tolist()))
    return {"".join(phones): phones for phones in utterances}
