"""A corpus as padded batches, bucketed by the lengths of both sides."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from lexiseg.corpus import Corpus

# Ids that both sides reserve. END also opens the history of the first phone, and fills padding.
END, UNKNOWN, RESERVED = 0, 1, 2
# Memory grows with phones times words, so longer utterances are cut and fuller batches split.
MOST_PHONES, MOST_WORDS, MOST_CELLS = 400, 100, 2**16

Indices = NDArray[np.int64]


class Batch(NamedTuple):
    """B sentence pairs, padded to S words and T phones. Each side ends in END."""

    source: Tensor  # [B, S] word ids
    target: Tensor  # [B, T] phone ids
    source_mask: Tensor  # [B, S]; False on padding
    target_mask: Tensor  # [B, T]
    pairs: Tensor  # [B] which of the `Pairs` these are

    def to(self, device: torch.device, non_blocking: bool = False) -> Batch:
        return Batch(*(part.to(device, non_blocking=non_blocking) for part in self))

    def split(self, parts: int) -> list[Batch]:
        """Rows are dealt in turn, so that the parts are equal work."""
        rows = (slice(first, None, parts) for first in range(min(parts, len(self.pairs))))
        return [Batch(*(tensor[row].contiguous() for tensor in self)) for row in rows]

    def surprise(self, log_likelihood: Tensor) -> Tensor:
        """Minus the sum of `log_likelihood` [B, T], without padding."""
        return -(log_likelihood * self.target_mask).sum()

    @property
    def history(self) -> Tensor:
        """[B, T] the phone before each one of `target`."""
        return torch.nn.functional.pad(self.target[:, :-1], (1, 0), value=END)

    @property
    def phone_mask(self) -> Tensor:
        """[B, T] `target_mask` without each sentence's END."""
        return self.target != END

    @property
    def source_bias(self) -> Tensor:
        """[B, S] added to attention scores, so that padding gets no weight."""
        return self.source_mask.float().log()


def vocabulary(corpus: Corpus) -> list[str]:
    return sorted(set(chain.from_iterable(corpus.translations)))


class Pairs:
    """The corpus as sentence pairs: one per utterance, or several for a very long utterance.

    Those cut both sides in proportion, so their matrix is zero away from the diagonal's blocks.
    """

    def __init__(self, corpus: Corpus, words: Sequence[str], phones: int) -> None:
        """`words` and the first `phones` phone ids are those that the model knows."""
        self.corpus = corpus
        ids = {word: index for index, word in enumerate(words, RESERVED)}
        text = [ids.get(word, UNKNOWN) for word in chain.from_iterable(corpus.translations)]
        self._words = np.array([*text, END], np.int64)
        self._phones = np.where(corpus.phones < phones, corpus.phones + RESERVED, UNKNOWN)

        rows = corpus.lengths
        widths = np.fromiter(map(len, corpus.translations), np.int64, len(corpus))
        self.columns = widths + 1  # [U] of each utterance's matrix
        counts = np.ceil(np.maximum(rows / MOST_PHONES, widths / MOST_WORDS)).astype(np.int64)
        counts = np.minimum(counts, rows)
        self._utterance = owner = np.repeat(np.arange(len(corpus)), counts)
        piece = np.arange(len(owner)) - _starts(counts)[owner]

        def share(lengths: Indices) -> tuple[Indices, Indices]:
            start, stop = (lengths[owner] * end // counts[owner] for end in (piece, piece + 1))
            return start, stop - start

        self._first_row, self.target_lengths = share(rows)
        self._first_column, self.source_lengths = share(widths)
        self._first_phone = corpus.offsets[owner] + self._first_row
        self._first_word = _starts(widths)[owner] + self._first_column
        self._first_cell = _starts(rows * self.columns)[owner]

    def __len__(self) -> int:
        return len(self._utterance)

    def batch(self, pairs: Indices) -> Batch:
        source, source_mask = _pad(self._words, self._first_word[pairs], self.source_lengths[pairs])
        target, target_mask = _pad(
            self._phones, self._first_phone[pairs], self.target_lengths[pairs]
        )
        return Batch(source, target, source_mask, target_mask, torch.from_numpy(pairs))

    def phone_positions(self, batch: Batch) -> Indices:
        """Where in the corpus the phones under `batch.phone_mask` lie."""
        pair, row = np.nonzero(batch.phone_mask.numpy())
        return self._first_phone[batch.pairs.numpy()][pair] + row

    def cell_positions(self, batch: Batch) -> tuple[NDArray[np.bool_], Indices]:
        """The real cells [B, T, S] of a batch, and where they lie in `Alignments.values`."""
        pairs = batch.pairs.numpy()[:, None]
        width = self.columns[self._utterance[pairs]]
        rows = self._first_row[pairs] + np.arange(batch.target.shape[1])
        columns = self._first_column[pairs] + np.arange(batch.source.shape[1])
        columns = np.where(batch.source.numpy() == END, width - 1, columns)
        positions = (self._first_cell[pairs] + rows * width)[:, :, None] + columns[:, None, :]
        real = (batch.phone_mask[:, :, None] & batch.source_mask[:, None, :]).numpy()
        return real, positions[real]


class Batches:
    """The `chosen` pairs in batches of like lengths. With `shuffle`, each pass draws new ones."""

    def __init__(self, pairs: Pairs, chosen: Indices, size: int, shuffle: bool = False) -> None:
        self._pairs, self._chosen, self._shuffle = pairs, chosen, shuffle
        source, target = pairs.source_lengths[chosen], pairs.target_lengths[chosen]
        # Bands of like source length, each a few batches long, are sorted by target length.
        band = size * max(1, round(np.sqrt(len(chosen) / size)))
        self._keys = source, target, band
        order = self._order(np.zeros(len(chosen)))
        self._edges = [0]
        for start in range(0, len(order), size):
            members = order[start : start + size]
            cells = (source[members].max() + 1) * (target[members].max() + 1)
            step = max(1, MOST_CELLS // cells)
            self._edges += [*range(start + step, start + len(members), step), start + len(members)]

    def _order(self, ties: NDArray[np.floating]) -> Indices:
        source, target, band = self._keys
        bands = np.lexsort((ties, source)).argsort() // band
        return np.lexsort((ties, target, bands))

    def __len__(self) -> int:
        return len(self._edges) - 1

    def __iter__(self) -> Iterator[Batch]:
        count = len(self._chosen)
        ties = torch.rand(count).numpy() if self._shuffle else np.zeros(count)
        order = self._chosen[self._order(ties)]
        spans = list(pairwise(self._edges))
        for index in torch.randperm(len(spans)).tolist() if self._shuffle else range(len(spans)):
            yield self._pairs.batch(order[slice(*spans[index])])


def _starts(lengths: Indices) -> Indices:
    return np.cumsum(lengths) - lengths


def _pad(ids: NDArray[np.integer], starts: Indices, lengths: Indices) -> tuple[Tensor, Tensor]:
    """Rows of `ids`, each closed by END, and their mask."""
    steps = np.arange(lengths.max() + 1)
    rows = ids.take(starts[:, None] + steps, mode="clip")
    rows = np.where(steps < lengths[:, None], rows, END).astype(np.int64)
    return torch.from_numpy(rows), torch.from_numpy(steps <= lengths[:, None])
