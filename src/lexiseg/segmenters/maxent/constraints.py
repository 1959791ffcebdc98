"""Markedness and faithfulness constraints, and the candidates that violate each."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lexiseg.segmenters.maxent.candidates import LONGEST_CLUSTER, Candidates, Triples
from lexiseg.segmenters.maxent.processes import CONTEXTS, beyond

# General faithfulness is not among them: a process always has that constraint.
FAMILIES = ("length", "vowels", "prefix", "suffix", "context", "target", "positional")
_SIGNS = dict(zip(CONTEXTS, "CV#", strict=True))


class Constraint(NamedTuple):
    name: str
    family: str
    violated_by: str

    @property
    def kind(self) -> str:
        return "faithfulness" if self.family in ("faithfulness", "positional") else "markedness"


Found = Iterator[tuple[Constraint, NDArray[np.bool_]]]


@dataclass(frozen=True, eq=False)
class Constraints:
    """Those that some candidate violates."""

    listed: tuple[Constraint, ...]  # [F]
    violations: csr_array  # [R, F] by each kind of triple

    @classmethod
    def build(cls, candidates: Candidates, families: Collection[str]) -> Constraints:
        found = [*_markedness(candidates.triples), *_of_processes(candidates)]
        kept = {
            constraint: np.flatnonzero(violated)
            for constraint, violated in found
            if constraint.family in (*families, "faithfulness") and violated.any()
        }
        rows = np.concatenate((np.empty(0, np.int64), *kept.values()))
        columns = np.repeat(np.arange(len(kept)), [len(each) for each in kept.values()])
        shape = (len(candidates.triples.shape), len(kept))
        return cls(tuple(kept), csr_array((np.ones(len(rows)), (rows, columns)), shape=shape))


def _markedness(forms: Triples) -> Found:
    for count in range(int(forms.length.max()) + 1):
        phones, vowels = (f"{count} {noun}{'s' * (count != 1)}" for noun in ("phone", "vowel"))
        length = Constraint(f"*Length={count}", "length", f"a word of {phones}")
        yield length, forms.length == count
        nuclei = Constraint(f"*Vowels={count}", "vowels", f"a word with {vowels}")
        yield nuclei, forms.vowels == count
    for count in range(LONGEST_CLUSTER + 1):
        cluster = "C" * count + "+" * (count == LONGEST_CLUSTER)
        prefix = Constraint(f"*[{cluster}V", "prefix", f"a word that starts {cluster}V")
        yield prefix, (forms.onset == count) & (forms.vowels > 0)
        suffix = Constraint(f"*V{cluster}]", "suffix", f"a word that ends V{cluster}")
        yield suffix, (forms.coda == count) & (forms.vowels > 0)
    for ending, ends_so in ("V", forms.coda == 0), ("C", forms.coda > 0), ("CC", forms.coda > 1):
        for index, context in enumerate(CONTEXTS):
            name, words = _in_context(ending, "final", context)
            constraint = Constraint(f"*{name}", "context", f"final {ending} {words}")
            yield constraint, ends_so & (beyond(forms.context, "final") == index)


def _of_processes(candidates: Candidates) -> Found:
    forms, inventory = candidates.triples, candidates.lattice.corpus.inventory
    for analysis, process in enumerate(candidates.processes, 1):
        phone, edge = process.phone, process.edge
        applied = forms.analysis == analysis
        surfaces = (forms.last if edge == "final" else forms.first) == inventory.index(phone)
        kind = f"Ident>{process.becomes}" if process.becomes else "Max"
        change = process.description
        place = f"{phone}]" if edge == "final" else f"[{phone}"
        yield Constraint(f"{kind}({place})", "faithfulness", change), applied
        for index, context in enumerate(CONTEXTS):
            here = beyond(forms.context, edge) == index
            name, words = _in_context(phone, edge, context)
            yield Constraint(f"*{name}", "target", f"{edge} [{phone}] {words}"), surfaces & here
            yield Constraint(f"{kind}({name})", "positional", f"{change} {words}"), applied & here


def _in_context(segment: str, edge: str, context: str) -> tuple[str, str]:
    """A segment at a word's edge, as a formula and its context in words."""
    if edge == "final":
        return f"{segment}]{_SIGNS[context]}", f"before a {context}"
    return f"{_SIGNS[context]}[{segment}", f"after a {context}"
