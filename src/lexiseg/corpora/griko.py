"""Griko with Italian translations, and its authors' word alignments."""

from __future__ import annotations

from dataclasses import replace
from itertools import accumulate

from lexiseg.corpora.source import Source
from lexiseg.corpora.written import written_dataset
from lexiseg.dataset import Dataset
from lexiseg.formats.translations import translation_words

CREDIT = "Griko (Boito et al. 2018)."
SOURCE = Source(
    "griko-italian-parallel-corpus.tar.gz",
    "https://github.com/antonisa/griko-italian-parallel-corpus/archive/"
    "6afc7a82ac7d92751031c33ed935372be72f38e1.tar.gz",
    r"all/(alignment\.gr-it\.txt|id_list\.txt|transcriptions/\d+\.words)",
    "f443283696f7559399297b19fbd6efe0",
)


def load() -> Dataset:
    files = SOURCE.read()
    ids = files["all/id_list.txt"].split()
    texts = [_letters(files[f"all/transcriptions/{name}.words"]) for name in ids]
    rows = [line.split("{##}") for line in files["all/alignment.gr-it.txt"].splitlines()]
    dataset = written_dataset(CREDIT, ids, texts, [italian.strip() for _, italian, _ in rows])
    links = tuple(link for row in rows for link in _links(*row))
    assert dataset.reference is not None
    return replace(dataset, reference=replace(dataset.reference, links=links))


def _letters(text: str) -> str:
    """Apostrophes, hyphens and brackets mark elisions and repairs here, not sounds."""
    return " ".join("".join(filter(str.isalpha, word)) for word in text.lower().split())


def _links(griko: str, italian: str, pairs: str) -> list[tuple[int, ...]]:
    """For each Griko word, where its Italian words stand among the translation's words."""
    # The authors count words between spaces; we may split one of those further, or drop it.
    starts = list(accumulate(map(len, translation_words(italian.split())), initial=0))
    links: list[tuple[int, ...]] = [()] * len(griko.split())
    for pair in pairs.split():
        word, target = map(int, pair.split("-"))
        links[word] += tuple(range(starts[target], starts[target + 1]))
    return links
