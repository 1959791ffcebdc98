"""From documents to a Dataset."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from lexiseg.corpus import BOUNDARY, FREE, Corpus
from lexiseg.dataset import Dataset, Reference, Utterance
from lexiseg.errors import LexisegError
from lexiseg.formats import roles, timing
from lexiseg.formats.account import account
from lexiseg.formats.cutting import cut
from lexiseg.formats.joined import Seen
from lexiseg.formats.options import ReadOptions
from lexiseg.formats.phones import Conventions, Phones, to_phones
from lexiseg.formats.records import Document, Record
from lexiseg.formats.translations import translation_words

MAX_UTTERANCE = 1_000_000  # phones
MAX_INVENTORY = 10_000
MAX_ALIGNMENT = 50_000_000  # the phones of an utterance times the words of its translation


def assemble(
    name: str,
    documents: Sequence[Document],
    options: ReadOptions,
    notes: Sequence[str] = (),
    seen: Seen | None = None,
) -> Dataset:
    notes = list(notes)
    rows = _rows(documents, options, notes)
    conventions, phones = cut(
        [record.text for _, record in rows], _settled(documents, options), seen
    )
    _check(name, documents, rows, phones)
    kept = (phones.lengths > 0).tolist()
    if wordless := [
        r for (d, r), has in zip(rows, kept, strict=True) if not has and _is_utterance(d, r)
    ]:
        notes.append(f"{len(wordless):,} with no phones left out, the first being {wordless[0].id}")
    rows = list(compress(rows, kept))
    records = [record for _, record in rows]
    offsets = np.concatenate(([0], np.cumsum(phones.lengths[kept])))
    hints = np.full(len(phones.ids), FREE, np.int8)
    hints[offsets[1:] - 1] = BOUNDARY
    if conventions.spaces == "pauses":
        hints[phones.ends] = BOUNDARY

    times = silences = None
    timings = [record.timing for record in records if record.timing]
    if timings and [len(t.phones) for t in timings] == phones.lengths[kept].tolist():
        times = np.concatenate([t.phones for t in timings])
        silences = timing.intervals([t.silences for t in timings])
        hints[timing.before_silence(timings)] = BOUNDARY
        reference = timing.timed_reference(timings)
        if reference is None and any(t.words for t in timings):
            notes.append("only some recordings have timed words, so nothing is scored")
    else:
        reference = _reference(records, conventions, phones, options, notes)

    if options.reference and times is None:
        raise LexisegError(
            f"--reference needs timed phones, and {name} has none. To score against segmented "
            "text, use `lexiseg score`"
        )

    utterances = _utterances(rows, options, notes)
    translations = translation_words([utterance.translation for utterance in utterances])
    known = np.zeros(len(records), np.bool_)
    corpus = Corpus(phones.inventory, phones.ids, offsets, hints, translations, known)
    _check_alignments(name, corpus, utterances)
    dataset = Dataset(name, corpus, utterances, reference, phones.spans, times, silences)
    reading = account(dataset, documents, conventions, phones.dropped, notes, len(wordless))
    stored = conventions.to_plain() | _to_remember(documents, options)
    return replace(dataset, reading=replace(reading, conventions=stored))


def _to_remember(documents: Sequence[Document], options: ReadOptions) -> dict[str, str]:
    """The tiers, to prefer them in more text; and the encoding, to read these files again."""
    bare = any(document.is_bare for document in documents)  # their --translation is a file
    names = ("encoding",) if bare else ("encoding", "text", "translation")
    return {name: value for name in names if (value := getattr(options, name))}


def _is_utterance(document: Document, record: Record) -> bool:
    """A blank line is no utterance that was left out."""
    return bool(record.text or record.translation) or document.format != "plain text"


def _rows(
    documents: Sequence[Document], options: ReadOptions, notes: list[str]
) -> list[tuple[Document, Record]]:
    """The records of the speakers that were asked for."""
    rows = [(document, record) for document in documents for record in document.records]
    if not options.speaker:
        return rows
    speakers = Counter(record.speaker for _, record in rows if record.speaker)
    wanted = set()
    for name in options.speaker:
        if not (found := roles.matching(name, list(speakers))):
            raise LexisegError(
                f"--speaker: no {name!r} among {roles.listed(speakers) or 'none named'}"
            )
        wanted.update(found)
    kept = [row for row in rows if row[1].speaker in wanted]
    notes.append(f"{len(rows) - len(kept):,} utterances of other speakers left out")
    return kept


def _settled(documents: Sequence[Document], options: ReadOptions) -> ReadOptions:
    """`options`, with what the formats say about spaces."""
    filled = [document for document in documents if any(r.text for r in document.records)]
    timed = [document for document in filled if document.spaces == "phones"]
    if timed and len(timed) < len(filled):
        other = next(document for document in filled if document.spaces != "phones")
        raise LexisegError(
            f"{timed[0].path} has timed phones but {other.path} has written text: read them apart"
        )
    if timed:
        return replace(options, spaces="phones", phone_separator="")
    if options.spaces is None and any(document.spaces for document in filled):
        earlier = (options.conventions or {}).get("spaces")
        return replace(options, spaces="pauses" if earlier == "pauses" else "words")
    return options


def _check(
    name: str, documents: Sequence[Document], rows: list[tuple[Document, Record]], phones: Phones
) -> None:
    if not len(phones.ids):
        source = name if len(documents) > 1 else documents[0].path or "what was given"
        problems = [problem for document in documents for problem in document.problems]
        raise LexisegError(f"{source} has no text in it{''.join(f': {p}' for p in problems[:1])}")
    if len(phones.inventory) > MAX_INVENTORY:
        raise LexisegError(
            f"{name} has {len(phones.inventory):,} different phones, past the limit of "
            f"{MAX_INVENTORY:,}: check --spaces and --phone-separator"
        )
    longest = int(phones.lengths.argmax())
    if phones.lengths[longest] > MAX_UTTERANCE:
        document, record = rows[longest]
        raise LexisegError(
            f"{document.path or name}: utterance {record.id} has {phones.lengths[longest]:,} "
            f"phones, past the limit of {MAX_UTTERANCE:,}"
        )


def _check_alignments(name: str, corpus: Corpus, utterances: Sequence[Utterance]) -> None:
    cells = corpus.lengths * np.fromiter(map(len, corpus.translations), np.int64)
    if cells.max() > MAX_ALIGNMENT:
        utterance = utterances[int(cells.argmax())]
        raise LexisegError(
            f"{utterance.source or name}: utterance {utterance.id} has {cells.max():,} pairs of a "
            f"phone and a translation word, past the limit of {MAX_ALIGNMENT:,}: split it into "
            "sentences, or give --no-translations"
        )


def _reference(
    records: list[Record],
    conventions: Conventions,
    phones: Phones,
    options: ReadOptions,
    notes: list[str],
) -> Reference | None:
    words = int(phones.ends.sum())
    if conventions.spaces == "pauses" or words == len(records):
        return None
    if not options.spaces and words < 1.1 * len(records) and len(phones.ids) > 12 * words:
        notes.append("the few spaces are ignored; --spaces pauses keeps them as boundaries")
        return None
    if not any(record.underlying for record in records):
        return Reference(phones.ends)
    underlying = to_phones([record.underlying for record in records], conventions)
    unequal = np.flatnonzero(underlying.word_counts() != phones.word_counts()[phones.lengths > 0])
    if len(unequal):
        notes.append(f"underlying forms are not used: {records[unequal[0]].id} has other words")
        return Reference(phones.ends)
    return Reference(phones.ends, tuple(underlying.words()))


def _utterances(
    rows: list[tuple[Document, Record]], options: ReadOptions, notes: list[str]
) -> tuple[Utterance, ...]:
    """With ids that are distinct: by their file's name where needed, and else by a number."""
    ids = [record.id for _, record in rows]
    paths = {id(document): document.path for document, _ in rows}
    if len(paths) > 1 and len(set(ids)) < len(ids):
        ids = [f"{d.path.stem}_{r.id}" if d.path else r.id for d, r in rows]
    if len(taken := set(ids)) < len(ids):
        repeats: Counter[str] = Counter()
        for index, name in enumerate(list(ids)):
            repeats[name] += 1
            while repeats[name] > 1 and ids[index] in taken:
                ids[index] += f"_{repeats[name]}"
            taken.add(ids[index])
        notes.append(f"ids that repeat, such as {repeats.most_common(1)[0][0]!r}, are numbered")
    sources = {key: str(path.resolve()) if path else "" for key, path in paths.items()}
    translated = not options.no_translations
    return tuple(
        Utterance(
            name,
            r.text,
            r.translation * translated,
            r.speaker,
            r.start,
            r.end,
            sources[id(d)],
            r.anchor,
        )
        for name, (d, r) in zip(ids, rows, strict=True)
    )
