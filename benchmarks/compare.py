"""Run the non-neural models and the peers on corpora, into run folders for `lexiseg eval`.

python -m benchmarks.compare OUTPUT_DIR CORPUS... [--only MODEL...]
"""

from __future__ import annotations

import argparse
import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from benchmarks.sources import corpus_settings, load
from lexiseg import corpora, pipeline, segmenters
from lexiseg.dataset import Dataset
from lexiseg.experiment.plan import recorded_corpus
from lexiseg.runs.folder import is_finished
from lexiseg.segmentation import Job


def models(dataset: Dataset) -> dict[str, dict[str, Any]]:
    """The settings of each model that can run on `dataset`, by label."""
    chosen = {name: segmenters.settings_for(name) for name in segmenters.names()}
    chosen = {name: settings for name, settings in chosen.items() if "trainer" not in settings}
    chosen["cascade-fast"] = segmenters.settings_for("cascade", fast=True)
    if find_spec("sentencepiece"):
        chosen["sentencepiece"] = _peer("sentencepiece", "SentencePiece", types=true_types(dataset))
    if find_spec("morfessor"):
        chosen["morfessor"] = _peer("morfessor", "Morfessor")
    if os.environ.get("DPSEG"):
        chosen["dpseg-original"] = _peer("dpseg-original", "Dpseg", sweeps=4000)
    return {
        label: settings
        for label, settings in chosen.items()
        if dataset.corpus.has_translations or not segmenters.create(settings).needs_translations
    }


def _peer(name: str, class_name: str, **settings: Any) -> dict[str, Any]:
    return {"name": name, "_target_": f"benchmarks.peers.{class_name}", **settings}


def true_types(dataset: Dataset) -> int:
    reference = dataset.reference
    if reference.ends is None:
        return len(set(reference.timed.labels))
    return len(set(dataset.corpus.forms(reference.ends)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output_dir", type=Path)
    parser.add_argument("corpora", nargs="+", help="names, or files whose spaces are the words")
    parser.add_argument("--only", nargs="+", metavar="MODEL")
    arguments = parser.parse_args()
    warm_up, loaded = corpora.load("demo").corpus.part(0, 50), set()
    for source in arguments.corpora:
        dataset = load(source)
        # As `train.py` records it, so that both kinds of run share a table.
        config = {"corpus": recorded_corpus(corpus_settings(source)) | {"name": dataset.name}}
        for label, settings in models(dataset).items():
            folder = arguments.output_dir / dataset.name / label
            if is_finished(folder) or label not in (arguments.only or [label]):
                continue
            if label not in loaded:  # loading kernels and libraries is not part of the time
                segmenters.create(settings).fit(warm_up, Job())
                loaded.add(label)
            run = pipeline.train(dataset, settings, config=config)
            pipeline.save(run, folder)
            print(f"{dataset.name} {label}: {run.metrics['seconds']:.1f} s", flush=True)


if __name__ == "__main__":
    main()
