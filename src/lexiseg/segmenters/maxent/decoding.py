"""From weights to surface and underlying words, and to tables for a phonologist."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import token_spans
from lexiseg.segmentation import Segmentation, Table
from lexiseg.segmenters.lattice.inference import forward_backward, viterbi
from lexiseg.segmenters.maxent.candidates import Candidates
from lexiseg.segmenters.maxent.owlqn import Vector
from lexiseg.segmenters.maxent.processes import CONTEXTS, beyond
from lexiseg.segmenters.maxent.training import Fit


def decode(fit: Fit, log_normalisers: Vector | None, phones: int) -> Segmentation:
    """The best path, then each word's best analysis, over the first `phones` of the corpus."""
    objective, candidates = fit.objective, fit.objective.problem.candidates
    lattice, corpus = objective.lattice, objective.lattice.corpus
    distribution = objective.distribution(fit.weights, log_normalisers)
    ends = corpus.obey_hints(viterbi(lattice, distribution.cells))[:phones]
    confidence = forward_backward(lattice, distribution.cells).confidence(ends)
    tables = {"constraints": _constraint_table(fit)}
    if not candidates.processes:
        return Segmentation(ends, confidence=confidence, tables=tables)

    starts, stops = token_spans(ends)
    longest = lattice.ids.shape[1]
    cells = lattice.ids[stops - 1, np.minimum(stops - starts, longest) - 1]
    # A known word that is too long for the lattice stays as it is.
    analyses = objective.best_analyses(distribution)[cells] * (stops - starts <= longest)
    symbols = np.array(corpus.inventory, object)[corpus.phones].tolist()
    spans = zip(starts.tolist(), stops.tolist(), strict=True)
    underlying = [tuple(symbols[start:stop]) for start, stop in spans]
    for token in np.flatnonzero(analyses):
        underlying[token] = candidates.processes[analyses[token] - 1].undo(underlying[token])

    diagnostics: dict[str, float] = {}
    for analysis, process in enumerate(candidates.processes, 1):
        kind = "substitutions" if process.becomes else "deletions"
        key = f"{kind}_posited_{process.phone.lower()}"
        diagnostics[key] = diagnostics.get(key, 0) + int((analyses == analysis).sum())
    tables["processes"] = _process_table(
        candidates, underlying, analyses, cells % candidates.contexts
    )
    return Segmentation(
        ends,
        confidence=confidence,
        underlying=tuple(underlying),
        diagnostics=diagnostics,
        tables=tables,
    )


def _constraint_table(fit: Fit) -> Table:
    """The costliest constraint comes first, as in a tableau."""
    listed = fit.objective.problem.constraints.listed
    return [
        {
            "constraint": constraint.name,
            "kind": constraint.kind,
            "weight": round(weight, 3),
            "violated_by": constraint.violated_by,
        }
        for weight, constraint in sorted(zip(fit.constraints.tolist(), listed, strict=True))
    ]


def _process_table(
    candidates: Candidates,
    underlying: Sequence[tuple[str, ...]],
    analyses: NDArray[np.int64],
    contexts: NDArray[np.int32],
) -> Table:
    """How often each process applies, among the words whose underlying form it could change."""
    rows = []
    for analysis, process in enumerate(candidates.processes, 1):
        place = -1 if process.edge == "final" else 0
        eligible = np.array([form[place] == process.phone for form in underlying])
        for context in process.contexts:
            here = eligible & (beyond(contexts, process.edge) == CONTEXTS.index(context))
            words, applied = int(here.sum()), int((analyses[here] == analysis).sum())
            row: dict[str, str | float] = {"process": process.description, "context": context}
            rate = round(applied / words, 3) if words else ""
            rows.append(row | {"words": words, "applied": applied, "rate": rate})
    return rows
