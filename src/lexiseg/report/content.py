"""All that the page shows, as plain data. page/run.js is its reader."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import asdict
from itertools import chain
from pathlib import PurePath
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import token_spans
from lexiseg.formats.spelling import spelled_words
from lexiseg.report.corrections import worth_correcting
from lexiseg.report.mistakes import commonest_mistakes
from lexiseg.report.packing import pack, pack_alignments, per_cent
from lexiseg.runs.run import Run
from lexiseg.scoring.lexicon import token_confidence

LIST_LENGTH = 200  # of the utterances to correct, and of the commonest errors


def content(run: Run) -> dict[str, Any]:
    dataset, segmentation = run.dataset, run.segmentation
    corpus, alignments = dataset.corpus, segmentation.alignments
    reference = dataset.reference.ends if dataset.reference else None
    entries = _token_entries(run)
    confidence = token_confidence(corpus, segmentation)
    starts, stops = token_spans(segmentation.ends)
    spellings, spelling = _numbered(spelled_words(dataset, segmentation.ends))
    underlying_forms, underlying = _numbered(map("".join, segmentation.underlying or ()))
    files, utterance_files = _numbered(utterance.source for utterance in dataset.utterances)
    has_sources = corpus.has_translations and segmentation.aligned is not None
    mistakes = []
    if reference is not None:
        mistakes = commonest_mistakes(corpus, segmentation.ends, reference, LIST_LENGTH)
    return {
        "reading": {"details": dataset.reading.details, "problems": dataset.reading.problems},
        "inventory": corpus.inventory,
        "phones": pack(corpus.phones),
        "referenceEnds": pack(reference),
        "tokens": {
            "length": pack(stops - starts),
            "entry": pack(entries),
            "spelling": pack(spelling),
            "confidence": None if confidence is None else pack(per_cent(confidence)),
            "aligned": pack(segmentation.aligned if has_sources else None),
            "underlying": pack(underlying or None),
        },
        "confidenceIsAne": segmentation.confidence is None,
        "spellings": spellings,
        "underlyingForms": underlying_forms,
        # Names alone: the page gets passed on, and folders tell of their owner.
        "files": [PurePath(file).name for file in files],
        "utterances": _utterances(run) | {"file": pack(utterance_files)},
        "lexicon": _lexicon(run, reference),
        "alignments": None if alignments is None else pack_alignments(alignments),
        "corrections": worth_correcting(run, entries, confidence, LIST_LENGTH),
        "errors": [asdict(mistake) for mistake in mistakes],
        "metrics": {name: value for name, value in run.metrics.items() if math.isfinite(value)},
        "settings": _settings(run),
        "tables": {
            name: [{column: _cell(value) for column, value in row.items()} for row in rows]
            for name, rows in segmentation.tables.items()
            if rows
        },
    }


def _token_entries(run: Run) -> NDArray[np.int64]:
    """[T] each token's place in the lexicon."""
    entries = np.empty(len(run.forms), np.int64)
    tokens = np.fromiter(chain.from_iterable(entry.tokens for entry in run.lexicon), np.int64)
    entries[tokens] = np.repeat(np.arange(len(run.lexicon)), [entry.count for entry in run.lexicon])
    return entries


def _numbered(texts: Iterable[str]) -> tuple[list[str], list[int]]:
    """The distinct texts, and the place of each text among them."""
    places: dict[str, int] = {}
    numbers = [places.setdefault(text, len(places)) for text in texts]
    return list(places), numbers


def _utterances(run: Run) -> dict[str, Any]:
    corpus = run.dataset.corpus
    columns = {
        name: [getattr(utterance, name) for utterance in run.dataset.utterances]
        for name in ("id", "text", "translation", "speaker", "start")
    }
    return columns | {
        "sourceWords": ["\t".join(words) for words in corpus.translations],
        "length": pack(np.diff(run.token_offsets)),
        "known": pack(corpus.known),
    }


def _lexicon(run: Run, reference: NDArray[np.bool_] | None) -> dict[str, Any]:
    entries = run.lexicon
    lexicon: dict[str, Any] = {
        "form": [entry.form for entry in entries],
        "count": [entry.count for entry in entries],
        "translations": [entry.translations for entry in entries],
    }
    confidence = [entry.confidence for entry in entries if entry.confidence is not None]
    if confidence:
        # Rounded down, so that a threshold keeps the same entries here as in lexicon.tsv.
        lexicon["confidence"] = [int(round(100 * value, 2)) for value in confidence]
    if reference is not None:
        words = set(run.dataset.corpus.forms(reference))
        lexicon["inReference"] = [int(entry.form in words) for entry in entries]
    return lexicon


def _settings(run: Run) -> dict[str, str]:
    arch = dict(run.config["arch"])
    settings = {"model": arch.pop("name"), **arch}
    settings |= {key: run.config[key] for key in ("condition", "seed")}
    settings |= run.config.get("guidance", {}) | run.config["versions"]
    return {key: str(value) for key, value in settings.items()}


def _cell(value: str | float) -> str | float:
    return str(value) if isinstance(value, str) or not math.isfinite(value) else float(value)
