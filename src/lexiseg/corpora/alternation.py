"""Datasets whose words have an underlying form beside the spoken one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from lexiseg.corpora.written import written_dataset
from lexiseg.dataset import Dataset


class Word(NamedTuple):
    surface: tuple[str, ...]
    underlying: tuple[str, ...]


def alternating_dataset(
    credit: str, ids: Sequence[str], sentences: Sequence[Sequence[Word]]
) -> Dataset:
    texts = [" ".join(".".join(word.surface) for word in words) for words in sentences]
    dataset = written_dataset(credit, ids, texts, phone_separator=".", symbols=True)
    assert dataset.reference is not None
    underlying = tuple(word.underlying for words in sentences for word in words)
    return replace(dataset, reference=replace(dataset.reference, underlying=underlying))
