"""Datasets from written sentences, read by the same code as a user's own text."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from lexiseg import formats
from lexiseg.dataset import Dataset


def written_dataset(
    credit: str,
    ids: Iterable[str],
    texts: Sequence[str],
    translations: Sequence[str] | None = None,
    **options: Any,
) -> Dataset:
    """Spaces in `texts` are the reference's word boundaries. `options` are reading options."""
    dataset = formats.from_strings(
        texts, translations, formats.ReadOptions(spaces="words", **options)
    )
    named = zip(dataset.utterances, ids, strict=True)
    utterances = tuple(replace(utterance, id=name) for utterance, name in named)
    return credited(credit, replace(dataset, name="", utterances=utterances))


def credited(credit: str, dataset: Dataset) -> Dataset:
    summary = f"{credit} {dataset.reading.summary}"
    return replace(dataset, reading=replace(dataset.reading, summary=summary))
