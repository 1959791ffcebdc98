"""The tables of docs/cascade.md: ablations, help from the user, confidence and translations.

python -m benchmarks.cascade CORPUS...
"""

from __future__ import annotations

import sys
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from benchmarks.sources import load
from lexiseg import corpora, pipeline
from lexiseg.corpus import BOUNDARY, JOINED
from lexiseg.dataset import Dataset
from lexiseg.runs.run import Run
from lexiseg.scoring.scores import correct_tokens, score
from lexiseg.segmenters import settings_for

_REVIEW = settings_for("cascade")["review"]
ABLATIONS: dict[str, dict[str, Any]] = {
    "without edge evidence": {"edge_weight": 0},
    "with d fixed at 1.54": {"d": 1.54},
    "without translations": {"translation_weight": 0},
    "without the previous word": {"bigram_weight": 0},
    "without the sampler": {"rounds": 0},
    "without the review": {"review": None},
    **{
        f"review without `{name}`": {"review": _REVIEW | {name: 0}}
        for name in ("lexical", "rarity", "suffix", "context")
    },
    "first pass alone": {"rounds": 0, "review": None},
}


def train(dataset: Dataset, **settings: Any) -> Run:
    return pipeline.train(dataset, settings_for("cascade", **settings))


def show(label: str, values: Iterable[float]) -> None:
    cells = [100 * value for value in values]
    print(f"| {label} |", *(f"{cell:.1f} |" for cell in [*cells, np.mean(cells)]), flush=True)


def with_known(dataset: Dataset, count: int) -> Dataset:
    """A seeded sample of the reference as known sentences: at most 100 of a small corpus."""
    corpus = dataset.corpus
    count = min(count, 100) if len(corpus) < 500 else count
    known = np.random.default_rng(0).permutation(len(corpus)) < count
    given = np.where(dataset.reference.ends, np.int8(BOUNDARY), np.int8(JOINED))
    hints = np.where(np.repeat(known, corpus.lengths), given, corpus.hints)
    return replace(dataset, corpus=replace(corpus, hints=hints, known=known))


def with_word_list(dataset: Dataset, count: int) -> Dataset:
    """The first types met in a seeded shuffle of the reference's tokens."""
    tokens = np.split(dataset.corpus.phones, np.flatnonzero(dataset.reference.ends) + 1)[:-1]
    order = np.random.default_rng(0).permutation(len(tokens))
    types = tuple(dict.fromkeys(tuple(tokens[token].tolist()) for token in order))
    return replace(dataset, corpus=replace(dataset.corpus, word_list=types[:count]))


def calibration_error(confidence: np.ndarray, correct: np.ndarray) -> float:
    """The mean gap between confidence and accuracy, over ten bins of equal width."""
    bins = np.minimum(confidence * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, confidence - correct)).sum() / len(correct))


def show_confidence(runs: list[Run]) -> None:
    tokens, types, top, frequent = [], [], [], []
    for run in runs:
        gold, found = run.dataset.reference.ends, run.segmentation
        tokens.append(calibration_error(found.confidence, correct_tokens(found.ends, gold)))
        words = set(run.dataset.corpus.forms(gold))
        is_word = np.array([entry.form in words for entry in run.lexicon])
        types.append(calibration_error(np.array([e.confidence for e in run.lexicon]), is_word))
        top.append(is_word[:500].mean())
        by_count = sorted(run.lexicon, key=lambda entry: (-entry.count, entry.form))
        frequent.append(np.mean([entry.form in words for entry in by_count[:500]]))
    show("calibration error of tokens", tokens)
    show("calibration error of types", types)
    show("true words in the top 500", top)
    show("the same, ranked by count", frequent)


def show_translations() -> None:
    run = train(corpora.load("griko"))
    corpus, reference, found = run.dataset.corpus, run.dataset.reference, run.segmentation
    right = correct_tokens(found.ends, reference.ends)
    tokens = (np.cumsum(reference.ends) - 1)[found.ends][right]
    pairs = zip(found.aligned[right], tokens, strict=True)
    hits = [column in reference.links[token] for column, token in pairs if reference.links[token]]
    print(
        f"Griko tokens that are right and linked: {len(hits)}, aligned rightly {np.mean(hits):.1%}"
    )

    linked = defaultdict(set)
    utterances = corpus.utterance_of(np.flatnonzero(reference.ends))
    for form, u, links in zip(
        corpus.forms(reference.ends), utterances, reference.links, strict=True
    ):
        linked[form] |= {corpus.translations[u][column] for column in links}
    entries = [entry for entry in run.lexicon if linked[entry.form]]
    for top in (1, 3):
        hits = [any(word in linked[e.form] for word, _ in e.translations[:top]) for e in entries]
        print(f"Griko entries that are words: {len(hits)}, right in top {top} {np.mean(hits):.1%}")


def show_apply() -> None:
    whole, training, new = (corpora.load("mboshi", split=s) for s in ("all", "train", "dev"))
    applied = pipeline.apply(train(training), new).metrics["token_fscore"]
    ids = {utterance.id for utterance in new.utterances}
    unscored = np.array([utterance.id not in ids for utterance in whole.utterances])
    dev_only = replace(whole, corpus=replace(whole.corpus, known=unscored))
    trained = score(dev_only, train(whole).segmentation)["token_fscore"]
    print(f"Mboshi dev token F: applied {applied:.1%}, trained on too {trained:.1%}")


def main(sources: list[str]) -> None:
    datasets = [load(source) for source in sources]
    print("| |", *(f"{dataset.name} |" for dataset in datasets), "mean |")
    runs = [train(dataset) for dataset in datasets]
    for metric in ("token_fscore", "boundary_noedge_fscore", "type_fscore"):
        show(metric, (run.metrics[metric] for run in runs))
    show_confidence(runs)
    for count in (20, 200):
        helped = [with_known(dataset, count) for dataset in datasets]
        pairs = zip(helped, runs, strict=True)
        show(f"{count} withheld", (score(d, run.segmentation)["token_fscore"] for d, run in pairs))
        show(f"{count} known", (train(dataset).metrics["token_fscore"] for dataset in helped))
    show("200 listed", (train(with_word_list(d, 200)).metrics["token_fscore"] for d in datasets))
    show_translations()
    show_apply()
    for label, settings in ABLATIONS.items():
        show(label, (train(dataset, **settings).metrics["token_fscore"] for dataset in datasets))


if __name__ == "__main__":
    main(sys.argv[1:])
