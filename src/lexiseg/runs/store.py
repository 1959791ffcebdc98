"""The `data` subfolder of a run: named arrays and JSON, from which a Run is rebuilt.

Every name here is part of the format. A later release may add names, and must then cope with
their absence.
"""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lexiseg.corpus import Corpus
from lexiseg.dataset import Dataset, Intervals, Reading, Reference, Utterance
from lexiseg.runs.run import Run
from lexiseg.segmentation import Alignments, Arrays, Segmentation

Record = dict[str, Any]  # flat: name -> array, JSON value or None

_UTTERANCE = ("id", "text", "translation", "speaker", "start", "end", "source", "anchor")
_PER_TOKEN_OR_PHONE = ("end_probability", "confidence", "type_confidence", "aligned")


def write_data(run: Run, folder: Path) -> None:
    folder.mkdir()
    _write_record(folder / "dataset", _dataset_record(run.dataset) | {"sources": list(run.sources)})
    _write_record(folder / "segmentation", _segmentation_record(run.segmentation))
    if (alignments := run.segmentation.alignments) is not None:
        arrays = {"values": alignments.values, "rows": alignments.rows}
        _write_arrays(folder / "alignments.npz", arrays | {"columns": alignments.columns})
    _write_arrays(folder / "model.npz", run.model)
    for index, content in enumerate(run.sources.values()):
        _source_copy(folder, index).write_bytes(content)


def read_data(folder: Path, config: dict[str, Any], metrics: dict[str, float]) -> Run:
    dataset = _read_record(folder / "dataset")
    alignments = None
    if (folder / "alignments.npz").exists():
        arrays = _read_arrays(folder / "alignments.npz")
        alignments = Alignments(arrays["values"], arrays["rows"], arrays["columns"])
    segmentation = _segmentation(_read_record(folder / "segmentation"), alignments)
    sources = {
        source: _source_copy(folder, index).read_bytes()
        for index, source in enumerate(dataset["sources"])
    }
    model = _read_arrays(folder / "model.npz")
    return Run(_dataset(dataset), segmentation, config, metrics, model, sources)


def table_names(folder: Path) -> list[str]:
    """The model's own tables, which lie in the run folder as NAME.tsv."""
    return list(json.loads((folder / "segmentation.json").read_bytes())["tables"])


def _source_copy(folder: Path, index: int) -> Path:
    # Numbered, so that no stored name is ever used as a path.
    return folder / f"source-{index}"


def _dataset_record(dataset: Dataset) -> Record:
    corpus, reading = dataset.corpus, dataset.reading
    record = {
        "name": dataset.name,
        "inventory": corpus.inventory,
        "phones": corpus.phones,
        "offsets": corpus.offsets,
        "hints": corpus.hints,
        "translations": corpus.translations,
        "known": corpus.known,
        "word_list": corpus.word_list,
        "spans": dataset.spans,
        "times": dataset.times,
        **_intervals_record("silences", dataset.silences),
        "reading.summary": reading.summary,
        "reading.details": reading.details,
        "reading.problems": reading.problems,
        "reading.conventions": dict(reading.conventions),
    }
    for name in _UTTERANCE:
        record[f"utterance.{name}"] = [getattr(utterance, name) for utterance in dataset.utterances]
    if (reference := dataset.reference) is not None:
        record["reference.ends"] = reference.ends
        record["reference.underlying"] = reference.underlying
        record["reference.links"] = reference.links
        record |= _intervals_record("reference.timed", reference.timed)
    return record


def _dataset(record: Record) -> Dataset:
    corpus = Corpus(
        inventory=tuple(record["inventory"]),
        phones=record["phones"],
        offsets=record["offsets"],
        hints=record["hints"],
        translations=tuple(map(tuple, record["translations"])),
        known=record["known"],
        word_list=tuple(map(tuple, record["word_list"])),
    )
    reference = None
    if any(name.startswith("reference.") for name in record):
        reference = Reference(
            ends=record.get("reference.ends"),
            underlying=_tuples(record.get("reference.underlying")),
            links=_tuples(record.get("reference.links")),
            timed=_intervals("reference.timed", record),
        )
    return Dataset(
        name=record["name"],
        corpus=corpus,
        utterances=tuple(map(Utterance, *(record[f"utterance.{name}"] for name in _UTTERANCE))),
        reference=reference,
        spans=record.get("spans"),
        times=record.get("times"),
        silences=_intervals("silences", record),
        reading=Reading(
            summary=record["reading.summary"],
            details=tuple(record["reading.details"]),
            problems=tuple(record["reading.problems"]),
            conventions=record["reading.conventions"],
        ),
    )


def _intervals_record(name: str, intervals: Intervals | None) -> Record:
    if intervals is None:
        return {}
    return {
        f"{name}.utterance": intervals.utterance,
        f"{name}.times": intervals.times,
        f"{name}.labels": intervals.labels,
    }


def _intervals(name: str, record: Record) -> Intervals | None:
    if f"{name}.times" not in record:
        return None
    labels = tuple(record[f"{name}.labels"])
    return Intervals(record[f"{name}.utterance"], record[f"{name}.times"], labels)


def _segmentation_record(segmentation: Segmentation) -> Record:
    return {
        "ends": segmentation.ends,
        **{name: getattr(segmentation, name) for name in _PER_TOKEN_OR_PHONE},
        "underlying": segmentation.underlying,
        "diagnostics": dict(segmentation.diagnostics),
        "tables": {name: list(map(dict, rows)) for name, rows in segmentation.tables.items()},
    }


def _segmentation(record: Record, alignments: Alignments | None) -> Segmentation:
    return Segmentation(
        ends=record["ends"],
        **{name: record.get(name) for name in _PER_TOKEN_OR_PHONE},
        underlying=_tuples(record.get("underlying")),
        alignments=alignments,
        diagnostics=record["diagnostics"],
        tables=record["tables"],
    )


def _tuples(rows: Sequence[Sequence[Any]] | None) -> tuple[tuple[Any, ...], ...] | None:
    return None if rows is None else tuple(map(tuple, rows))


def _write_record(stem: Path, record: Record) -> None:
    """Arrays go to STEM.npz and the rest to STEM.json."""
    arrays = {name: value for name, value in record.items() if isinstance(value, np.ndarray)}
    rest = {n: value for n, value in record.items() if n not in arrays and value is not None}
    _write_arrays(stem.with_suffix(".npz"), arrays)
    text = json.dumps(rest, ensure_ascii=False, separators=(",", ":"), default=np.generic.item)
    stem.with_suffix(".json").write_text(text, "utf-8")


def _read_record(stem: Path) -> Record:
    rest: Record = json.loads(stem.with_suffix(".json").read_bytes())
    return rest | _read_arrays(stem.with_suffix(".npz"))


def _write_arrays(path: Path, arrays: Mapping[str, Any]) -> None:
    for name, array in arrays.items():
        if array.dtype.hasobject:
            raise TypeError(f"the array '{name}' holds Python objects, which would be pickled")
    np.savez(path, **arrays)


def _read_arrays(path: Path) -> Arrays:
    with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
        return dict(arrays)
