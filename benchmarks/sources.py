"""Corpora for the benchmarks: real ones by name or path, and generated text of any size."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np

from lexiseg import corpora
from lexiseg.dataset import Dataset

_ONSETS = [*"ptkbdgmnslrwjhf", "", "", "st", "kr", "mb"]
_CODAS = [*"nslrk", *[""] * 10]


def corpus_settings(source: str) -> dict[str, Any]:
    """Of a named corpus, or of a file whose spaces are the reference."""
    if source in corpora.names():
        return corpora.settings_for(source)
    return corpora.settings_for("file", path=str(Path(source).absolute()))


def load(source: str) -> Dataset:
    return corpora.create(corpus_settings(source))


def generated(phones: int) -> list[tuple[str, str]]:
    """Seeded sentences with translations. Words are Zipfian, and new ones never stop coming."""
    random = np.random.default_rng(0)
    forms: dict[int, str] = {}

    def form(rank: int) -> str:
        if rank not in forms:
            syllables = 1 + random.binomial(3, min(np.log(rank + 1) / 16, 0.7))
            parts = (_ONSETS, "aeiou", _CODAS) * syllables
            forms[rank] = "".join(part[random.integers(len(part))] for part in parts)
        return forms[rank]

    rows, size = [], 0
    while size < phones:
        ranks = ((random.pareto(0.35, random.integers(3, 12)) * 20).clip(0, 1e9) + 1).astype(int)
        words = [form(rank) for rank in ranks.tolist()]
        rows.append((" ".join(words), " ".join(f"w{rank}" for rank in ranks)))
        size += sum(map(len, words))
    return rows
