"""5,130 force-aligned LibriSpeech sentences: the English side of the attention paper's EN 5K."""

from __future__ import annotations

from lexiseg.corpora.source import in_folder
from lexiseg.corpora.timed import ZRC, timed_dataset
from lexiseg.dataset import Dataset

CREDIT = "LibriSpeech (Panayotov et al. 2015; Kocabiyikoglu et al. 2018)."


def load() -> Dataset:
    files = ZRC.read()
    phones, words = (in_folder(files, f"english/5k/out/{level}") for level in ("phn", "wrd"))
    return timed_dataset(CREDIT, phones, words)
