"""The MaxEnt segmenter: its settings, the choice of d, and what it keeps for new text."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexiseg.corpus import Corpus
from lexiseg.errors import LexisegError
from lexiseg.segmentation import Arrays, Job, Segmentation, Segmenter
from lexiseg.segmenters.known import with_words
from lexiseg.segmenters.lattice.em import search_d
from lexiseg.segmenters.lattice.index import Lattice
from lexiseg.segmenters.maxent.candidates import Candidates
from lexiseg.segmenters.maxent.constraints import FAMILIES, Constraints
from lexiseg.segmenters.maxent.decoding import decode
from lexiseg.segmenters.maxent.objective import Objective, Problem
from lexiseg.segmenters.maxent.processes import find_phone, read_list, read_processes, spelt_as_in
from lexiseg.segmenters.maxent.start import Start, em_start, lower_d
from lexiseg.segmenters.maxent.training import SIGNS, Fit, Trainer
from lexiseg.segmenters.maxent.vowels import find_vowels
from lexiseg.segmenters.settings import check_choice, check_count, check_d, check_flag, check_number

_FEWEST_VOWELS = 0.1  # of all phones; with fewer, the alphabet cannot be one that we know


class MaxEnt(Segmenter):
    """The settings are explained in conf/arch/maxent.yaml."""

    learned: Arrays

    def __init__(
        self, d: float | str, delete: Any, processes: Any, vowels: Any, features: Any,
        constraints: str, penalty_on: str, all_pairs: bool, max_length: int, l1: float, l2: float,
        start: str, merge: bool, rounds: int, iterations: int,
    ) -> None:  # fmt: skip
        self.d = check_d(d, 2)
        self.processes = read_processes(delete, processes)
        self.vowels = None if vowels == "auto" else read_list(vowels)
        self.features = [check_choice("features", name, FAMILIES) for name in read_list(features)]
        self.penalty_on = check_choice("penalty_on", penalty_on, ("surface", "underlying"))
        self.all_pairs = check_flag("all_pairs", all_pairs)
        self.max_length = check_count("max_length", max_length, most=40)
        self.start = check_choice("start", start, ("em", "zero"))
        self.trainer = Trainer(
            check_number("l1", l1, 0, 100),
            check_number("l2", l2, 0),
            SIGNS[check_choice("constraints", constraints, SIGNS)],
            check_count("rounds", rounds),
            check_count("iterations", iterations),
            check_flag("merge", merge),
        )

    def fit(self, corpus: Corpus, job: Job) -> Segmentation:
        is_vowel = self._find_vowels(corpus.inventory)
        if self.vowels and not is_vowel.any():
            symbols = " ".join(corpus.inventory)
            raise LexisegError(f"The text has none of these vowels. Its phones are: {symbols}")
        # A listed word is heard just often enough to earn an entry.
        heard = with_words(corpus, corpus.word_list * (int(self.trainer.l1) + 2))
        candidates = self._candidates(heard, is_vowel, corpus.inventory)
        prefer_vowels = (
            "vowels" in self.features and is_vowel[corpus.phones].mean() > _FEWEST_VOWELS
        )
        fit = self._train(candidates, prefer_vowels, len(corpus.phones), job)

        listed = fit.lexical != 0
        phones, lengths = candidates.lattice.spell(fit.objective.entries[listed])
        self.learned = {
            "d": np.array(fit.objective.problem.d),
            "is_vowel": is_vowel,
            "constraints": np.array(
                [c.name for c in fit.objective.problem.constraints.listed], str
            ),
            "constraint_weights": fit.constraints,
            "entry_phones": phones,
            "entry_lengths": lengths,
            "entry_weights": fit.lexical[listed],
            "log_normalisers": fit.objective.distribution(fit.weights).log_normalisers,
        }
        result = decode(fit, None, len(corpus.phones))
        diagnostics = {
            "d": fit.objective.problem.d,
            "nonzero_weights": int(np.count_nonzero(fit.weights)),
            "regularised_nll": float(fit.value),
            "underlying_types": len(set(result.underlying or corpus.forms(result.ends, " "))),
        }
        classes = [
            {"phone": phone, "class": "vowel" if vowel else "consonant"}
            for phone, vowel in zip(corpus.inventory, is_vowel, strict=True)
        ]
        tables = {**result.tables, "phone_classes": classes}
        return replace(result, diagnostics={**diagnostics, **result.diagnostics}, tables=tables)

    def apply(self, corpus: Corpus, job: Job) -> Segmentation:
        learned = self.learned
        seen = len(learned["is_vowel"])
        is_vowel = np.append(learned["is_vowel"], self._find_vowels(corpus.inventory)[seen:])
        phones, lengths = learned["entry_phones"], learned["entry_lengths"]
        # The entries join the text, since an underlying form must be a type of the lattice.
        text = with_words(corpus, np.split(phones, np.cumsum(lengths))[:-1])
        candidates = self._candidates(text, is_vowel, corpus.inventory[:seen])
        problem = self._problem(candidates, float(learned["d"]))
        known = dict(zip(learned["constraints"], learned["constraint_weights"], strict=True))
        weights = [known.get(constraint.name, 0.0) for constraint in problem.constraints.listed]
        entries = candidates.lattice.find_packed(phones, lengths).astype(np.int64)
        fit = Fit(Objective(problem, entries), np.append(weights, learned["entry_weights"]))
        result = decode(fit, learned["log_normalisers"], len(corpus.phones))
        job.progress("segmenting", 1, 1)
        return result

    def state(self) -> Arrays:
        return self.learned

    def restore(self, state: Arrays) -> None:
        self.learned = state

    def _find_vowels(self, inventory: tuple[str, ...]) -> NDArray[np.bool_]:
        if self.vowels is None:
            return np.isin(inventory, list(find_vowels(inventory)))
        return np.isin(inventory, [find_phone(vowel, inventory) for vowel in self.vowels])

    def _candidates(
        self, corpus: Corpus, is_vowel: NDArray[np.bool_], trained_on: tuple[str, ...]
    ) -> Candidates:
        processes = spelt_as_in(self.processes, trained_on)
        lattice = Lattice.build(corpus, self.max_length)
        return Candidates(lattice, is_vowel, processes, "context" in self.features, self.all_pairs)

    def _problem(self, candidates: Candidates, d: float) -> Problem:
        constraints = Constraints.build(candidates, self.features)
        return Problem(candidates, constraints, d, self.penalty_on == "underlying")

    def _train(self, candidates: Candidates, prefer_vowels: bool, phones: int, job: Job) -> Fit:
        tried, rounds = count(), count(1)

        def start_at(d: float) -> Start:
            done = next(tried)
            job.progress("finding a start", done, max(done + 1, 5))
            return em_start(candidates, d, prefer_vowels)

        def train_at(d: float, start: Start | None) -> Fit:
            spans = start.spans if start and self.start == "em" else None
            progress = partial(job.progress, f"training at d = {d:g}")
            for fit in self.trainer.train(self._problem(candidates, d), spans, progress):
                if job.observer:
                    job.observer(next(rounds), {"loss": fit.value}, decode(fit, None, phones))
            return fit

        if self.d is not None:
            return train_at(self.d, start_at(self.d) if self.start == "em" else None)
        d, _ = search_d(lambda d: (start_at(d).description_length, None))
        start = start_at(d)
        return lower_d(d, start, lambda d: train_at(d, start))
