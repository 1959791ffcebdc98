"""Datasets from time-aligned phones and words, as the ZeroSpeech 2017 evaluation has them."""

from __future__ import annotations

from collections.abc import Mapping
from itertools import chain, compress, pairwise

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpora.source import Source
from lexiseg.corpus import Corpus
from lexiseg.dataset import Dataset, Intervals, Reading, Reference, Utterance
from lexiseg.formats.translations import translation_words

SILENCE = "SIL"
ZRC = Source(
    "ZRC_corpora.tar.gz",
    "https://github.com/mzboito/ZRC_corpora/archive/8409929926b6ebe4c02c2baae4f1ed30d3eca990.tar.gz",
    r"(english/5k|mboshi/5k/graphemic)/out/(phn/[^/]+\.phn|wrd/[^/]+\.wrd)",
    "85c913c7cdbd0816d121b722419880fe",
)


def timed_dataset(
    credit: str,
    phone_files: Mapping[str, str],
    word_files: Mapping[str, str],
    translations: Mapping[str, str] | None = None,
) -> Dataset:
    """Each file holds one recording as `start end label` rows; all three are keyed by its id."""
    ids = list(phone_files)
    labelled = _intervals([phone_files[name] for name in ids])
    timed_words = _intervals([word_files[name] for name in ids])
    spoken = _is_spoken(labelled)
    phones = _select(labelled, spoken)
    offsets = np.searchsorted(phones.utterance, np.arange(len(ids) + 1))
    symbols = [phones.labels[start:stop] for start, stop in pairwise(offsets.tolist())]
    sentences = [translations[name] if translations else "" for name in ids]
    pauses = np.append(~spoken[1:], True)[spoken]
    corpus = Corpus.from_phones(symbols, translation_words(sentences), pauses)
    starts = phones.times[offsets[:-1], 0].tolist()
    stops = phones.times[offsets[1:] - 1, 1].tolist()
    utterances = tuple(
        Utterance(name, " ".join(labels), sentence, start=start, end=stop)
        for name, labels, sentence, start, stop in zip(
            ids, symbols, sentences, starts, stops, strict=True
        )
    )
    summary = f"{credit} {len(ids):,} recordings, {len(corpus.phones):,} timed phones."
    return Dataset(
        name="",
        corpus=corpus,
        utterances=utterances,
        reference=Reference(ends=_word_ends(phones, timed_words), timed=timed_words),
        times=phones.times,
        silences=_select(labelled, ~spoken),
        reading=Reading(summary, ("Silences are taken out, and kept as boundaries.",)),
    )


def _intervals(files: list[str]) -> Intervals:
    rows = [text.split() for text in files]
    fields = list(chain.from_iterable(rows))
    return Intervals(
        utterance=np.repeat(np.arange(len(rows)), [len(row) // 3 for row in rows]),
        times=np.column_stack([np.array(fields[column::3], np.float64) for column in (0, 1)]),
        labels=tuple("" if label == SILENCE else label for label in fields[2::3]),
    )


def _is_spoken(intervals: Intervals) -> NDArray[np.bool_]:
    return np.fromiter(map(bool, intervals.labels), np.bool_)


def _select(intervals: Intervals, keep: NDArray[np.bool_]) -> Intervals:
    labels = tuple(compress(intervals.labels, keep.tolist()))
    return Intervals(intervals.utterance[keep], intervals.times[keep], labels)


def _word_ends(phones: Intervals, timed_words: Intervals) -> NDArray[np.bool_] | None:
    """The phones that end a word, or None if some word ends inside a phone."""

    def moments(intervals: Intervals) -> NDArray[np.int64]:
        milliseconds = np.rint(intervals.times[:, 1] * 1000).astype(np.int64)
        return intervals.utterance << 32 | milliseconds

    word_ends = moments(timed_words)[_is_spoken(timed_words)]
    ends = np.isin(moments(phones), word_ends)
    return ends if ends.sum() == len(word_ends) else None
