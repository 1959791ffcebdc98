"""A generated corpus that needs no download: English in IPA, with French translations."""

from __future__ import annotations

from lexiseg.corpora.demo.grammar import Generator
from lexiseg.corpora.written import written_dataset
from lexiseg.dataset import Dataset
from lexiseg.segmenters.settings import check_count

CREDIT = "Generated from a small grammar; nobody said these sentences."
MOST_SENTENCES = 1_000_000


def load(sentences: int, seed: int) -> Dataset:
    count = check_count("sentences", sentences, most=MOST_SENTENCES)
    generator = Generator(check_count("seed", seed, least=0))
    english, french = zip(*(generator.sentence() for _ in range(count)), strict=True)
    return written_dataset(CREDIT, (f"demo-{n + 1}" for n in range(count)), english, french)
