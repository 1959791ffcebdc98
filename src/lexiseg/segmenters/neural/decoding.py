"""From a trained network to the alignments and the words of a whole corpus."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from lexiseg.corpus import BOUNDARY, FREE, Corpus
from lexiseg.scoring.alignment import segment_alignments
from lexiseg.segmentation import Alignments, Segmentation
from lexiseg.segmenters.neural.base import Aligner
from lexiseg.segmenters.neural.data import Batch, Batches, Pairs
from lexiseg.segmenters.neural.parallel import side_by_side


@dataclass(frozen=True, eq=False)
class Decoding:
    corpus: Corpus
    heads: list[Alignments]
    word_starts: NDArray[np.float32] | None  # [N]

    def average(self, heads: Sequence[int]) -> Alignments:
        values = np.mean([self.heads[head].values for head in heads], axis=0)
        return replace(self.heads[0], values=values)

    def segment(self, heads: Sequence[int]) -> Segmentation:
        """Cut where a word probably starts, if the model says; else where the heads move on."""
        if self.word_starts is None:
            return segment_alignments(self.corpus, self.average(heads))
        probability = np.roll(self.word_starts, -1)
        certain = self.corpus.hints != FREE
        probability[certain] = self.corpus.hints[certain] == BOUNDARY
        words = segment_alignments(self.corpus, self.average(heads), probability > 0.5)
        return replace(words, end_probability=probability)


@torch.no_grad()
def decode(network: Aligner, pairs: Pairs, batch_size: int) -> Decoding:
    """Every head over the corpus, teacher-forced and without dropout."""
    corpus, was_training = pairs.corpus, network.training
    network.eval()
    first, *others = Batches(pairs, np.arange(len(pairs)), batch_size)
    heads, word_starts = network.decode(first.to(network.device))  # it gives the shapes
    values = np.zeros((heads.shape[1], corpus.lengths @ pairs.columns), np.float32)
    starts = None if word_starts is None else np.zeros(len(corpus.phones), np.float32)

    def store(batch: Batch, heads: Tensor, word_starts: Tensor | None) -> None:
        real, cells = pairs.cell_positions(batch)
        values[:, cells] = heads.float().cpu().numpy().swapaxes(0, 1)[:, real]
        if starts is not None and word_starts is not None:
            starts[pairs.phone_positions(batch)] = word_starts.cpu()[batch.phone_mask].numpy()

    store(first, heads, word_starts)
    each = side_by_side if network.is_parallel else map
    list(each(lambda batch: store(batch, *network.decode(batch.to(network.device))), others))
    network.train(was_training)
    return Decoding(corpus, [Alignments(v, corpus.lengths, pairs.columns) for v in values], starts)


@torch.no_grad()
def mean_loss(network: Aligner, batches: Batches) -> float:
    """Nats per phone, without dropout."""
    was_training = network.training
    network.eval()
    surprise = phones = 0.0
    for batch in batches:
        batch = batch.to(network.device)
        surprise += batch.surprise(network(batch).log_likelihood).item()
        phones += batch.target_mask.sum().item()
    network.train(was_training)
    return surprise / phones
