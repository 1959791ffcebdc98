"""From records to a Dataset."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from lexiseg.corpus import BOUNDARY, FREE, Corpus
from lexiseg.dataset import Dataset, Reading, Reference, Utterance
from lexiseg.errors import LexisegError
from lexiseg.formats.guess import guess_conventions
from lexiseg.formats.options import ReadOptions
from lexiseg.formats.phones import Conventions, to_phones
from lexiseg.formats.records import Document
from lexiseg.formats.translations import translation_words


def assemble(name: str, documents: Sequence[Document], options: ReadOptions) -> Dataset:
    rows = [(str(d.path.resolve()) if d.path else "", d.records) for d in documents]
    pairs = [(source, r) for source, records in rows for r in records]
    texts = [r.text for _, r in pairs]
    if options.conventions:
        conventions = Conventions.from_plain(options.conventions)
    else:
        conventions = guess_conventions(texts, options)
    phones = to_phones(texts, conventions)
    if not len(phones.ids):
        raise LexisegError(f"{name} holds no text")
    pairs = [pair for pair, n in zip(pairs, phones.lengths.tolist(), strict=True) if n]
    offsets = np.concatenate(([0], np.cumsum(phones.lengths[phones.lengths > 0])))
    utterances = tuple(
        Utterance(r.id, r.text, "" if options.no_translations else r.translation, source=source)
        for source, r in pairs
    )
    hints = np.full(len(phones.ids), FREE, np.int8)
    hints[offsets[1:] - 1] = BOUNDARY
    reference = None
    if conventions.spaces == "pauses":
        hints[phones.ends] = BOUNDARY
    elif phones.ends.sum() > len(pairs):
        underlying = to_phones([r.underlying for _, r in pairs], conventions).words()
        reference = Reference(phones.ends, tuple(underlying) or None)
    words = translation_words([u.translation for u in utterances])
    known = np.zeros(len(pairs), np.bool_)
    corpus = Corpus(phones.inventory, phones.ids, offsets, hints, words, known)
    if conventions.separated:
        conventions = replace(conventions, inventory=phones.inventory)
    summary = f"{len(corpus):,} utterances, {len(phones.ids):,} phones"
    reading = Reading(summary, conventions=conventions.to_plain())
    return Dataset(name, corpus, utterances, reference, phones.spans, reading=reading)
