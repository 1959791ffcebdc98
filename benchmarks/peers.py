"""Other people's segmenters, behind the Segmenter interface so that the same tables hold them.

They are optional: `pip install ".[peers]"`, and DPSEG for the binary of Goldwater's dpseg 1.2.1.
Each gets one character per phone, and the pauses.
"""

from __future__ import annotations

import io
import os
import random
import subprocess
from abc import abstractmethod
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from lexiseg.corpus import BOUNDARY, Corpus, token_spans
from lexiseg.segmentation import Arrays, Job, Segmentation, Segmenter
from lexiseg.segmenters.lattice.jit import thread_count

_FIRST_CHARACTER = 0x4E00  # a long run of letters in one script


def stretches(corpus: Corpus) -> list[str]:
    text = "".join(map(chr, (corpus.phones + _FIRST_CHARACTER).tolist()))
    return [
        text[start:stop] for start, stop in zip(*token_spans(corpus.hints == BOUNDARY), strict=True)
    ]


class Peer(Segmenter):
    @abstractmethod
    def split(self, lines: list[str], seed: int) -> Sequence[Sequence[str]]:
        """Train on the lines, and give the pieces of each."""

    def fit(self, corpus: Corpus, job: Job) -> Segmentation:
        pieces = chain.from_iterable(self.split(stretches(corpus), job.seed))
        ends = np.zeros(len(corpus.phones), np.bool_)
        ends[np.cumsum([len(piece) for piece in pieces]) - 1] = True
        return Segmentation(ends)

    def apply(self, corpus: Corpus, job: Job) -> Segmentation:
        raise NotImplementedError("a peer's model is not kept")

    def state(self) -> Arrays:
        return {}

    def restore(self, state: Arrays) -> None:
        """A peer's model is not kept."""


class SentencePiece(Peer):
    """Its unigram model. It must be told the number of types, and is given the true one."""

    def __init__(self, types: int) -> None:
        self.types = types

    def train(self, lines: list[str]) -> bytes:
        import sentencepiece

        model = io.BytesIO()
        sentencepiece.SentencePieceTrainer.train(
            sentence_iterator=iter(lines),
            model_writer=model,
            vocab_size=self.types,
            hard_vocab_limit=False,
            character_coverage=1.0,
            add_dummy_prefix=False,
            normalization_rule_name="identity",
            num_threads=thread_count(),
            minloglevel=2,
        )
        return model.getvalue()

    def split(self, lines: list[str], seed: int) -> Sequence[Sequence[str]]:
        import sentencepiece

        processor = sentencepiece.SentencePieceProcessor(model_proto=self.train(lines))
        return processor.encode(lines, out_type=str)


class Morfessor(Peer):
    """Morfessor Baseline with its defaults, each stretch between pauses as one compound."""

    def split(self, lines: list[str], seed: int) -> Sequence[Sequence[str]]:
        import morfessor

        random.seed(seed)
        morfessor.utils.show_progress_bar = False
        model = morfessor.BaselineModel()
        model.load_data([(count, line) for line, count in Counter(lines).items()])
        model.train_batch()
        return [model.segment(line) for line in lines]


class Dpseg(Peer):
    """The original unigram sampler, with its defaults but for the number of sweeps."""

    def __init__(self, sweeps: int) -> None:
        self.sweeps = sweeps

    def split(self, lines: list[str], seed: int) -> Sequence[Sequence[str]]:
        as_ascii = {
            ord(phone): ord("0") + ord(phone) - _FIRST_CHARACTER for phone in set().union(*lines)
        }
        with TemporaryDirectory() as folder:
            text = Path(folder, "text")
            text.write_text("\n".join(lines).translate(as_ascii) + "\n", "ascii")
            flags = f"-i{self.sweeps}", f"-r{seed + 1}", "-v1"
            printed = subprocess.check_output(
                [os.environ["DPSEG"], *flags, text], stderr=subprocess.DEVNULL, text=True
            )
        return [line.split() for line in printed.split("State: \n")[1].split("\n")[: len(lines)]]
