from collections import Counter, defaultdict
from itertools import product
from math import sqrt

import numpy as np
import pytest

from lexiseg.corpus import Corpus, token_spans
from lexiseg.segmenters.cascade.restaurants import empty_restaurants, seat
from lexiseg.segmenters.cascade.sampler import Sampler
from lexiseg.segmenters.cascade.spelling import Speller
from lexiseg.segmenters.cascade.sweep import CONCENTRATION, sweep
from lexiseg.segmenters.cascade.text import Text
from lexiseg.segmenters.cascade.translation import Sources

TAUGHT = ["ab ca", "ab c", "ca b ab", "abc a"]
TRANSLATIONS = [["x", "y"], ["x"], ["y", "z", "x"], []]
COLUMNS = [0, 1, 0, -1, 0, 1, 2, -1, -1]


def spelling_probability(word, lexicon):
    """The spelling model, straight from strings."""

    def inside(gram):
        return sum(known[i:].startswith(gram) for known in lexicon for i in range(len(known)))

    def initial(gram):
        return sum(known.startswith(gram) for known in lexicon)

    def smooth(count, history, prior):
        return (count + 2 * sqrt(history + 1) * prior) / (history + 2 * sqrt(history + 1))

    events, result = len(lexicon) + sum(map(len, lexicon)), 1.0
    for j, phone in enumerate(word):
        step = (inside(phone) + 0.5) / (events + 20)
        for k in range(1, min(j, 2) + 1):
            step = smooth(inside(word[j - k : j + 1]), inside(word[j - k : j]), step)
        if j == 0:
            step = (initial(phone) + 10 * step) / (len(lexicon) + 10)
        elif j < 3:
            step = smooth(initial(word[: j + 1]), initial(word[:j]), step)
        result *= step
    end = (len(lexicon) + 1) / (events + 5)
    for k in range(1, min(len(word), 2) + 1):
        final = sum(known.endswith(word[-k:]) for known in lexicon)
        end = smooth(final, inside(word[-k:]), end)
    return result * (smooth(0, initial(word), end) if len(word) < 3 else end)


def path_weight(words, translation, share):
    """The sampler's model, straight from strings. `share` is the translation's weight."""
    tokens = Counter(" ".join(TAUGHT).split())
    served, columns = defaultdict(Counter), iter(COLUMNS)
    for line, sources in zip(TAUGHT, TRANSLATIONS, strict=True):
        for previous, word in zip(["^", *line.split()], line.split(), strict=False):
            served[previous][word] += 1
            if (column := next(columns)) >= 0:
                served[sources[column]][word] += 1

    def given(context, word, shared):
        counts = served[context]
        own = max(counts[word] - 0.5, 0)
        return (own + (5 + 0.5 * len(counts)) * shared) / (counts.total() + 5)

    weight, start, size = 1.0, 0, len("".join(words))
    for previous, word in zip(["^", *words], words, strict=False):
        new = (CONCENTRATION + 0.5 * len(tokens)) * spelling_probability(word, tokens)
        shared = (max(tokens[word] - 0.5, 0) + new) / (tokens.total() + CONCENTRATION)
        mixture = (1 - share) * (0.7 * given(previous, word, shared) + 0.3 * shared)
        places = (np.arange(len(translation)) + 0.5) / max(len(translation), 1)
        near = 1 / (1 + (3 * ((start + len(word) / 2) / size - places)) ** 2)
        for source, prior in zip(translation, near / near.sum(), strict=True):
            mixture += share * prior * given(source, word, shared)
        weight *= mixture
        start += len(word)
    return weight


def taught_text(new, translation):
    lines = [line.replace(" ", "") for line in TAUGHT] + new
    corpus = Corpus.from_phones(lines, TRANSLATIONS + [translation] * len(new))
    stops = np.cumsum([len(word) for word in " ".join(TAUGHT).split()]) - 1
    ends, columns = np.zeros(len(corpus.phones), bool), np.full(len(corpus.phones), -1, np.int32)
    ends[stops], columns[stops] = True, COLUMNS
    return Text.build(corpus, len(TAUGHT), 5), ends, columns


@pytest.mark.parametrize("translation", [[], ["y", "x", "w"]])
def test_marginals_and_draws_match_enumeration(translation):
    draws, new = 8000, "abcab"
    paths = [(*cuts, True) for cuts in product([False, True], repeat=4)]
    weights = np.array([
        path_weight(
            [new[a:b] for a, b in zip(*token_spans(np.array(ends)), strict=True)],
            translation, 0.6 if translation else 0,
        )
        for ends in paths
    ])  # fmt: skip
    weights /= weights.sum()

    text, ends, columns = taught_text([new] * draws, translation)
    model = Sampler(1, 0.6, 0.7)
    chain, state, spelling = model.seated(text, Sources.of(text.corpus), ends, columns)
    order, probability = np.arange(len(TAUGHT), len(text.corpus)), np.zeros(len(ends))
    uniforms = np.random.default_rng(0).random((len(ends), 2))
    sweep(chain, state, spelling, order, uniforms, probability, False)

    assert probability[-5:] == pytest.approx(weights @ np.array(paths), abs=1e-3)
    drawn = Counter(map(tuple, chain.ends[text.taught_phones :].reshape(-1, 5).tolist()))
    assert [drawn[ends] / draws for ends in paths] == pytest.approx(weights, abs=0.02)


def test_the_speller_agrees_on_spans_of_any_length():
    text, ends, _ = taught_text(["abcabbca"], [])
    starts, stops = token_spans(ends)
    first = np.unique(text.types(starts, stops), return_index=True)[1]
    speller, lexicon = Speller(text, starts[first], stops[first]), set(" ".join(TAUGHT).split())
    start = text.taught_phones + 1
    found = speller.log_probability(np.full(7, start), start + np.arange(1, 8))
    expected = [spelling_probability("bcabbca"[:size], lexicon) for size in range(1, 8)]
    assert np.exp(found) == pytest.approx(expected)


def test_a_sweep_leaves_the_counts_of_its_own_segmentation():
    rng = np.random.default_rng(0)
    corpus = Corpus.from_phones(
        rng.choice(list("abc"), (60, 9)).tolist(), rng.choice(list("xyz"), (60, 3)).tolist()
    )
    text, sources, model = Text.build(corpus, 60, 5), Sources.of(corpus), Sampler(1, 0.6, 1)
    size = len(corpus.phones)
    swept = model.seated(text, sources, rng.random(size) < 0.4, np.full(size, -1, np.int32))
    sweep(*swept, rng.permutation(60), rng.random((size, 2)), np.zeros(size), True)
    fresh = model.seated(text, sources, swept[0].ends, swept[0].columns)
    assert (swept[0].columns >= 0).any()
    assert (swept[1].counts == fresh[1].counts).all()
    assert (swept[2].counts == fresh[2].counts).all()


def test_the_pair_table_survives_removals_when_nearly_full():
    rng, state, counts = np.random.default_rng(0), empty_restaurants(6, 25), Counter()
    for context, word in rng.integers(5, size=(3000, 2)).tolist():
        change = -1 if counts[context, word] and rng.random() < 0.6 else 1
        counts[context, word] += change
        seat(state, context, word, change)
    stored = {divmod(key - 1, 2**31): n for key, n in zip(*state[1:], strict=True) if key}
    assert stored == +counts
    assert np.count_nonzero(state.keys) == len(stored)
