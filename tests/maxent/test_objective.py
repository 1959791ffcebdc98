"""The pooled objective against the model as the slides write it, one triple at a time."""

import re
from collections import defaultdict
from itertools import pairwise, product
from math import exp, log, prod

import numpy as np
import pytest

from lexiseg.corpus import Corpus
from lexiseg.segmenters.lattice.index import Lattice
from lexiseg.segmenters.maxent.candidates import Candidates
from lexiseg.segmenters.maxent.constraints import FAMILIES, Constraints
from lexiseg.segmenters.maxent.decoding import decode
from lexiseg.segmenters.maxent.objective import Objective, Problem
from lexiseg.segmenters.maxent.processes import Process
from lexiseg.segmenters.maxent.training import Fit

TEXT = ["antanad", "tadat", "natna", "d"]
LONGEST, D = 4, 1.3
SIGNS = {"consonant": "C", "vowel": "V", "pause": "#"}
DELETIONS = (Process("t"), Process("d"))
MIXED = (
    Process("d", "t", "final", ("pause", "consonant")),
    Process("t", "", "initial", ("consonant",)),
    Process("n", "d", "initial"),
)


class Slides:
    def __init__(self, processes, underlying_penalty, all_pairs, weights):
        self.processes, self.underlying_penalty = processes, underlying_penalty
        self.weights = weights
        attested = {
            (text[i:j], self.context(text, i, j))
            for text in TEXT
            for i in range(len(text))
            for j in range(i + 1, min(i + LONGEST, len(text)) + 1)
        }
        self.forms = {form for form, _ in attested}
        contexts = {context for _, context in attested}
        self.normalisers = defaultdict(float)
        for form, context in product(self.forms, contexts) if all_pairs else attested:
            self.normalisers[context] += sum(self.analyses(form, context).values())

    def context(self, text, i, j):
        kinds = ["#", *("V" if phone == "a" else "C" for phone in text), "#"]
        looks_back = any(process.edge == "initial" for process in self.processes)
        return kinds[i] if looks_back else "", kinds[j + 1]

    def analyses(self, form, context):
        before, after = context
        shape = re.sub("[^V]", "C", form.replace("a", "V"))
        marked = {f"*Length={len(form)}", f"*Vowels={shape.count('V')}"}
        marked |= {f"*{end}]{after}" for end in ("V", "C", "CC") if shape.endswith(end)}
        if "V" in shape:
            marked |= {f"*[{shape[: shape.index('V')]}V", f"*V{shape[shape.rindex('V') + 1 :]}]"}
        marked |= {f"*{form[-1]}]{after}", f"*{before}[{form[0]}"}
        violations = {form: marked}
        for process in self.processes:
            kind = f"Ident>{process.becomes}" if process.becomes else "Max"
            phone, final = process.phone, process.edge == "final"
            if final and form.endswith(process.becomes):
                underlying = form.removesuffix(process.becomes) + phone
                unfaithful = {f"{kind}({phone}])", f"{kind}({phone}]{after})"}
            elif not final and form.startswith(process.becomes):
                underlying = phone + form.removeprefix(process.becomes)
                unfaithful = {f"{kind}([{phone})", f"{kind}({before}[{phone})"}
            else:
                continue
            licensed = (after if final else before) in map(SIGNS.get, process.contexts)
            if licensed and underlying in self.forms:
                violations[underlying] = marked | unfaithful
        return {
            underlying: exp(sum(self.weights.get(name, 0) for name in (underlying, *names)))
            for underlying, names in violations.items()
        }

    def word(self, text, i, j):
        """The penalised probability of each underlying form of a span."""
        form, context = text[i:j], self.context(text, i, j)
        return {
            underlying: weight
            / self.normalisers[context]
            * exp(-(len(underlying if self.underlying_penalty else form) ** D))
            for underlying, weight in self.analyses(form, context).items()
        }

    def paths(self, text):
        paths = {}
        for cuts in product((False, True), repeat=len(text) - 1):
            spans = tuple(pairwise([0, *(np.flatnonzero(cuts) + 1).tolist(), len(text)]))
            if all(j - i <= LONGEST for i, j in spans):
                paths[spans] = prod(sum(self.word(text, *span).values()) for span in spans)
        return paths


@pytest.fixture(params=list(product([(), DELETIONS, MIXED], [False, True], [True, False])))
def case(request):
    processes, underlying_penalty, all_pairs = request.param
    corpus = Corpus.from_phones(TEXT)
    lattice = Lattice.build(corpus, LONGEST)
    candidates = Candidates(lattice, np.array(corpus.inventory) == "a", processes, True, all_pairs)
    constraints = Constraints.build(candidates, FAMILIES)
    problem = Problem(candidates, constraints, D, underlying_penalty)
    random = np.random.default_rng(0)
    entries = np.flatnonzero(random.random(len(lattice)) < 0.3)
    words = ["".join(corpus.inventory[p] for p in lattice.spell(e[None])[0]) for e in entries]
    names = [constraint.name for constraint in constraints.listed] + words
    weights = random.normal(size=len(names))
    slides = Slides(*request.param, dict(zip(names, weights, strict=True)))
    return Fit(Objective(problem, entries), weights), slides


def test_likelihood_path_and_marginals_match_enumeration(case):
    fit, slides = case
    likelihood, underlying, confidence = 0.0, [], []
    for text in TEXT:
        paths = slides.paths(text)
        total = sum(paths.values())
        likelihood += log(total)
        for span in max(paths, key=paths.get):
            analyses = slides.word(text, *span)
            underlying.append(tuple(max(analyses, key=analyses.get)))
            confidence.append(sum(weight for path, weight in paths.items() if span in path) / total)

    result = decode(fit, None, sum(map(len, TEXT)))
    forms = fit.objective.lattice.corpus.forms(result.ends)
    assert fit.objective.of_corpus(fit.weights).value == pytest.approx(-likelihood)
    assert list(result.underlying or map(tuple, forms)) == underlying
    assert result.confidence == pytest.approx(confidence, rel=1e-5)


def test_gradients_match_finite_differences(case):
    (objective, weights), step = (case[0].objective, case[0].weights), 1e-5
    counts = objective.count(objective.posterior(weights + 1).spans)
    for smooth in (objective.of_corpus, lambda point: objective.of_counts(point, counts)):
        numeric = [
            (smooth(weights + move).value - smooth(weights - move).value) / (2 * step)
            for move in step * np.eye(len(weights))
        ]
        assert smooth(weights).gradient == pytest.approx(numeric, abs=1e-5)


def test_pooled_forms_get_the_gradient_that_they_would_have_as_entries(case):
    fit, _ = case
    lexical = np.zeros(len(fit.objective.group))
    lexical[fit.objective.entries] = fit.lexical
    whole = fit.with_entries(np.arange(len(lexical)), lexical)
    expected = whole.objective.of_corpus(whole.weights).gradient[len(fit.constraints) :]
    assert fit.objective.lexical_gradient(fit.weights) == pytest.approx(expected, abs=1e-6)
