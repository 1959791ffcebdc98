"""The neural architectures behind the `Segmenter` interface."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Mapping
from dataclasses import fields, replace
from pkgutil import resolve_name
from typing import Any

import numpy as np
import pytorch_lightning as pl
import torch

from lexiseg.corpus import Corpus
from lexiseg.errors import LexisegError
from lexiseg.segmentation import Arrays, Job, Segmentation, Segmenter
from lexiseg.segmenters.neural import callbacks
from lexiseg.segmenters.neural.base import Aligner, Recipe
from lexiseg.segmenters.neural.data import Batches, Pairs, vocabulary
from lexiseg.segmenters.neural.decoding import decode
from lexiseg.segmenters.neural.trainer import contained, make_trainer, trainer_defaults
from lexiseg.segmenters.settings import check_choice, check_count, check_number

# Midway, by ratio, between the paper's corpora of 5K and 33K sentences.
LARGE_FROM = 13_000
# A smaller corpus has too few batches to learn from in the default number of epochs.
STRETCH_BELOW, MOST_STRETCH = 1000, 10
_WEIGHTS = "weights."


class NeuralSegmenter(Segmenter):
    """Trains `network` to predict the phones from the translation, and cuts by its alignments."""

    needs_translations = True

    def __init__(
        self,
        network: str,
        head: str,
        stop_on: str,
        validation_share: float,
        patience: int,
        burn_in: float,
        threads: int,
        trainer: Mapping[str, Any],
        **settings: Any,
    ) -> None:
        """`settings` are `batch_size`, `epochs`, the `Recipe` and the network's own.

        Each may be a mapping with one value for a `small` corpus and one for a `large` one.
        """
        self.architecture: type[Aligner] = resolve_name(network)
        self.head = check_choice("head", head, callbacks.HEAD_RULES)
        self.stop_on = check_choice("stop_on", stop_on, callbacks.STOPPING_SIGNALS)
        self.validation_share = check_number("validation_share", validation_share, 0, 0.5)
        self.patience = check_count("patience", patience)
        self.burn_in = check_number("burn_in", burn_in, 0, 1)
        self.threads = check_count("threads", threads)
        self.trainer = trainer_defaults() | dict(trainer)
        self.settings = settings

    def fit(self, corpus: Corpus, job: Job) -> Segmentation:
        if not corpus.has_translations:
            raise LexisegError("This model needs translations, and the corpus has none.")
        with contained(self.threads):
            torch.manual_seed(job.seed)
            scale = "large" if len(corpus) >= LARGE_FROM else "small"
            self._build(scale, vocabulary(corpus), len(corpus.inventory))
            pairs = Pairs(corpus, self.words, self.phones)
            measured = callbacks.CorpusANE(pairs, self.batch_size)
            best = self._train(measured, job)
            self.network.load_state_dict(best["weights"])
            self.heads: list[int] = best["heads"]
            fresh = measured.step == best["step"]
            decoding = measured.decoding if fresh else decode(self.network, pairs, self.batch_size)
        diagnostics = {"best_epoch": float(best["epoch"])}
        return replace(decoding.segment(self.heads), diagnostics=diagnostics)

    def apply(self, corpus: Corpus, job: Job) -> Segmentation:
        with contained(self.threads):
            pairs = Pairs(corpus, self.words, self.phones)
            return decode(self.network, pairs, self.batch_size).segment(self.heads)

    def state(self) -> Arrays:
        return {
            "scale": np.array(self.scale),
            "words": np.array(self.words),
            "phones": np.array(self.phones),
            "heads": np.array(self.heads),
            **{_WEIGHTS + k: v.cpu().numpy() for k, v in self.network.state_dict().items()},
        }

    def restore(self, state: Arrays) -> None:
        with contained(self.threads):
            self._build(str(state["scale"]), state["words"].tolist(), int(state["phones"]))
        names = self.network.state_dict()
        self.network.load_state_dict({k: torch.tensor(state[_WEIGHTS + k]) for k in names})
        self.heads = state["heads"].tolist()

    def _build(self, scale: str, words: list[str], phones: int) -> None:
        self.scale, self.words, self.phones = scale, words, phones
        own = {k: v[scale] if isinstance(v, Mapping) else v for k, v in self.settings.items()}
        self.batch_size = check_count("batch_size", own.pop("batch_size"))
        self.epochs = check_count("epochs", own.pop("epochs"))
        recipe = Recipe(**{field.name: own.pop(field.name) for field in fields(Recipe)})
        self.network = self.architecture(len(words), phones, recipe, **own)

    def _train(self, measured: callbacks.CorpusANE, job: Job) -> dict[str, Any]:
        """Run Lightning, from the job's checkpoint if there is one, and return the best epoch."""
        training, validation = self._split(measured.pairs)
        self.network.phones_per_batch = len(measured.pairs.corpus.phones) / len(training)
        selection = callbacks.HeadSelection(measured, self.head)
        stopping = callbacks.EarlyStopping(selection, validation, self.patience, self.burn_in)
        chain: list[pl.Callback] = [
            callbacks.EpochSeed(job.seed),
            measured,
            selection,
            stopping,
            callbacks.Reporting(job, stopping),
        ]
        settings = dict(self.trainer)
        if settings["max_epochs"] is None:
            settings["max_epochs"] = self._epochs(measured.pairs.corpus)
        check_count("trainer.max_epochs", settings["max_epochs"])
        resume = None
        if job.checkpoints is not None:
            signature = self._signature(measured.pairs.corpus, job.seed)
            chain.append(checkpoint := callbacks.Checkpoint(job.checkpoints, signature))
            resume = checkpoint.resumable()
        trainer = make_trainer(settings, chain)
        trainer.fit(self.network, training, ckpt_path=resume, weights_only=True)
        if "weights" not in stopping.best:
            raise LexisegError("The trainer settings allow no training step.")
        return stopping.best

    def _epochs(self, corpus: Corpus) -> int:
        if not isinstance(self.settings["epochs"], Mapping):
            return self.epochs
        return round(self.epochs * min(max(1, STRETCH_BELOW / len(corpus)), MOST_STRETCH))

    def _split(self, pairs: Pairs) -> tuple[Batches, Batches | None]:
        """Training and validation batches. Every seed holds out the same sentences."""
        if self.stop_on == "ane":
            return Batches(pairs, np.arange(len(pairs)), self.batch_size, shuffle=True), None
        held = max(1, round(self.validation_share * len(pairs)))
        if held == len(pairs):
            raise LexisegError("Stopping on validation loss needs at least two utterances.")
        validation, training = np.split(np.random.default_rng(0).permutation(len(pairs)), [held])
        return (
            Batches(pairs, training, self.batch_size, shuffle=True),
            Batches(pairs, validation, self.batch_size),
        )

    def _signature(self, corpus: Corpus, seed: int) -> str:
        """A digest of all that shapes training. A job may resume on other hardware."""
        trainer = {k: v for k, v in self.trainer.items() if k not in ("accelerator", "devices")}
        stopping = self.head, self.stop_on, self.validation_share, self.patience, self.burn_in
        shape = self.architecture.__name__, self.settings, stopping, trainer, seed
        digest = hashlib.sha256(json.dumps([shape, corpus.translations], default=str).encode())
        digest.update(corpus.phones.tobytes() + corpus.offsets.tobytes())
        return digest.hexdigest()
