"""The (surface, underlying, context) triples that the model spreads its probability over.

There are millions, but the constraints see only a surface form's *shape*, of which there are
thousands. An *analysis* is the process that applied: 0 for none, and p + 1 for process p.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from lexiseg.corpus import BOUNDARY, Corpus
from lexiseg.segmenters.lattice.index import NONE, Lattice
from lexiseg.segmenters.lattice.jit import kernel
from lexiseg.segmenters.maxent.processes import CONTEXTS, PAUSE, Process, beyond

LONGEST_CLUSTER = 5  # longer runs of consonants at a word's edge are not told apart


@dataclass(frozen=True, eq=False)
class Triples:
    """R kinds of triple, ordered by shape. Each field is [R]."""

    shape: NDArray[np.int64]
    analysis: NDArray[np.int64]
    context: NDArray[np.int64]
    length: NDArray[np.uint8]  # this and the rest describe the surface form
    vowels: NDArray[np.uint8]
    onset: NDArray[np.uint8]  # consonants before the first vowel
    coda: NDArray[np.uint8]  # consonants after the last
    first: NDArray[np.int32]  # meaningful only where it is a phone that some process changes
    last: NDArray[np.int32]


class Candidates:
    def __init__(
        self,
        lattice: Lattice,
        is_vowel: NDArray[np.bool_],
        processes: Sequence[Process],
        contextual: bool,
        all_pairs: bool,
    ) -> None:
        """Without `all_pairs`, a form is a candidate only in contexts where it occurs."""
        self.lattice, self.processes = lattice, processes
        edges = {process.edge for process in processes}
        self.contexts = 9 if "initial" in edges else 3 if edges or contextual else 1
        self.span_context = _span_contexts(lattice, is_vowel, self.contexts)  # [N, L]

        vowels, onset, coda = np.empty((3, len(lattice)), np.uint8)
        first = np.empty(len(lattice), np.int32)
        _describe(lattice.parent, lattice.last, is_vowel, vowels, onset, coda, first)
        every = np.arange(len(lattice), dtype=np.int32)
        # For each analysis, the surface types that it explains, and their underlying types.
        self.pairs = [(every, every), *(_pairs(lattice, first, each) for each in processes)]

        explained = np.zeros((len(self.pairs), len(lattice)), np.bool_)
        for analysis, (surface, _) in enumerate(self.pairs):
            explained[analysis, surface] = True
        occurs = np.full((self.contexts, len(lattice)), all_pairs)
        if not all_pairs:
            valid = lattice.ids != NONE
            occurs[self.span_context[valid], lattice.ids[valid]] = True
        at_edge = {"final": lattice.last, "initial": first}
        ids = lattice.corpus.inventory
        targets = [at_edge[each.edge] == ids.index(each.phone) for each in processes]
        traits = [lattice.length, vowels, onset, coda, *explained[1:], *targets, *occurs]
        self.shape = _classes(traits)  # [V]
        self.shape_sizes = np.bincount(self.shape)
        self.has_vowel = vowels > 0  # [V]

        example = np.empty(len(self.shape_sizes), np.int32)
        example[self.shape] = every
        allowed = explained.T[example, :, None] & occurs.T[example, None, :] & self._licensed()
        shapes, analyses, contexts = np.nonzero(allowed)
        described: list[Any] = [lattice.length, vowels, onset, coda, first, lattice.last]
        self.triples = Triples(shapes, analyses, contexts, *(x[example[shapes]] for x in described))

    def counts(self, spans: NDArray[np.float32]) -> NDArray[np.float64]:
        """[V] expected uses of each surface form, from the probability of each span."""
        used = spans > 0
        return sum_by(self.lattice.ids[used], spans[used], len(self.lattice))

    def _licensed(self) -> NDArray[np.bool_]:
        """[analyses, contexts] where each process may apply."""
        licensed = np.ones((len(self.pairs), self.contexts), np.bool_)
        for analysis, process in enumerate(self.processes, 1):
            names = np.array(CONTEXTS)[beyond(np.arange(self.contexts), process.edge)]
            licensed[analysis] = np.isin(names, process.contexts)
        return licensed


def sum_by(
    index: NDArray[np.integer], values: NDArray[np.floating], size: int
) -> NDArray[np.float64]:
    return np.bincount(index, values, size).astype(np.float64, copy=False)


def _span_contexts(lattice: Lattice, is_vowel: NDArray[np.bool_], count: int) -> NDArray[np.uint8]:
    kinds = is_vowel[lattice.corpus.phones].astype(np.uint8)
    pauses = _pauses(lattice.corpus)
    after = np.where(pauses, np.uint8(PAUSE), np.roll(kinds, -1))
    contexts = after[:, None] if count > 1 else np.zeros((1, 1), np.uint8)
    if count == 9:
        before = np.roll(np.where(pauses, np.uint8(PAUSE), kinds), 1)
        longest = lattice.ids.shape[1]
        at_start = sliding_window_view(np.pad(before, (longest - 1, 0)), longest)[:, ::-1]
        contexts = contexts + 3 * at_start
    return np.broadcast_to(contexts, lattice.ids.shape)


def _pauses(corpus: Corpus) -> NDArray[np.bool_]:
    """[N] The boundaries inside a known utterance are ordinary ones."""
    pauses = (corpus.hints == BOUNDARY) & ~np.repeat(corpus.known, corpus.lengths)
    pauses[corpus.offsets[1:] - 1] = True
    return pauses


def _pairs(
    lattice: Lattice, first: NDArray[np.int32], process: Process
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """The surface and underlying types that the process relates. Both occur in the corpus."""
    inventory, final = lattice.corpus.inventory, process.edge == "final"
    changed = (lattice.last if final else first) == inventory.index(process.phone)
    underlying = np.flatnonzero(changed).astype(np.int32)
    phones, lengths = lattice.spell(underlying)
    places = np.cumsum(lengths) - (1 if final else lengths)
    if process.becomes:
        phones[places] = inventory.index(process.becomes)
    else:
        phones, lengths = np.delete(phones, places), lengths - 1
    surface = lattice.find_packed(phones, lengths)
    return surface[surface != NONE], underlying[surface != NONE]


def _classes(traits: Sequence[NDArray[Any]]) -> NDArray[np.int32]:
    """A number from 0 for each distinct combination of small whole-number traits."""
    code = np.zeros(len(traits[0]), np.int32)
    for trait in traits:
        if (top := int(trait.max())) > trait.min():
            code = code * np.int32(top + 1) + trait
            code = (np.cumsum(np.bincount(code) > 0, dtype=np.int32) - 1)[code]
    return code


@kernel
def _describe(
    parent: NDArray[np.int32], last: NDArray[np.int32], is_vowel: NDArray[np.bool_],
    vowels: NDArray[np.uint8], onset: NDArray[np.uint8], coda: NDArray[np.uint8],
    first: NDArray[np.int32],
) -> None:  # fmt: skip
    """Fill in each type from its parent, which has a lower number."""
    for word in range(len(parent)):
        stem, vowel = parent[word], is_vowel[last[word]]
        if stem == NONE:
            vowels[word], first[word] = vowel, last[word]
            onset[word] = coda[word] = not vowel
        else:
            vowels[word], first[word] = vowels[stem] + vowel, first[stem]
            coda[word] = 0 if vowel else min(coda[stem] + 1, LONGEST_CLUSTER)
            onset[word] = onset[stem] if vowels[word] else coda[word]
