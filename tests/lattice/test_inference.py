import math
from dataclasses import replace
from itertools import product

import numba
import numpy as np
import pytest

from lexiseg.corpus import BOUNDARY, FREE, JOINED, Corpus, token_spans
from lexiseg.segmenters.lattice.description import description_length
from lexiseg.segmenters.lattice.em import search_d, train_unigram
from lexiseg.segmenters.lattice.index import NONE, Lattice, split_long_words
from lexiseg.segmenters.lattice.inference import forward_backward, viterbi


def tiny_lattice(rng):
    corpus = Corpus.from_phones([list(rng.choice(list("abc"), size)) for size in (5, 1, 4)])
    hints = corpus.hints.copy()
    hints[rng.choice([0, 1, 2, 3])] = rng.choice([BOUNDARY, FREE, JOINED])
    return Lattice.build(replace(corpus, hints=hints), 3)


def paths(lattice):
    corpus = lattice.corpus
    for cuts in product([False, True], repeat=len(corpus.phones)):
        ends = np.array(cuts)
        if (corpus.obey_hints(ends) == ends).all():
            starts, stops = token_spans(ends)
            if (stops - starts).max() <= lattice.ids.shape[1]:
                yield ends


@pytest.mark.parametrize("seed", range(6))
def test_inference_matches_enumeration(seed):
    rng = np.random.default_rng(seed)
    lattice = tiny_lattice(rng)
    weights, odds = rng.random(len(lattice)), rng.random(len(lattice.ids))
    every = list(paths(lattice))
    plain = np.array([weights[lattice.types_of(ends)].prod() for ends in every])
    mass = plain * [odds[ends].prod() for ends in every]
    counts = np.zeros_like(weights)
    for ends, share in zip(every, mass / mass.sum(), strict=True):
        np.add.at(counts, lattice.types_of(ends), share)

    posterior = forward_backward(lattice, weights, odds)
    assert posterior.log_likelihood == pytest.approx(math.log(mass.sum()))
    assert posterior.counts == pytest.approx(counts, abs=1e-6)
    assert posterior.end_probability == pytest.approx(mass @ np.array(every) / mass.sum(), abs=1e-6)
    assert (viterbi(lattice, weights) == every[plain.argmax()]).all()


def test_index_has_one_type_per_substring():
    text = ["abracadabra", "cadabra", "a"]
    lattice = Lattice.build(Corpus.from_phones(text), 4)
    phones, lengths = lattice.spell(np.arange(len(lattice)))
    words = [tuple(word) for word in np.split(phones, np.cumsum(lengths)[:-1])]
    spelled = ["".join(lattice.corpus.inventory[phone] for phone in word) for word in words]
    expected = {line[i : i + n] for line in text for i in range(len(line)) for n in range(1, 5)}
    assert sorted(spelled) == sorted(expected)
    assert lattice.find(words).tolist() == list(range(len(lattice)))
    assert lattice.find([(0, 0), (99,), ()]).tolist() == [NONE] * 3


def test_a_known_word_longer_than_the_lattice_leaves_a_path():
    corpus = Corpus.from_phones(["abcdefgh"])
    corpus = replace(corpus, hints=np.array([JOINED] * 7 + [BOUNDARY], np.int8))
    _, posterior = train_unigram(Lattice.build(corpus, 3), 1.5, 1)
    assert math.isfinite(posterior.log_likelihood)


def test_a_long_utterance_does_not_underflow():
    lattice = Lattice.build(Corpus.from_phones(["ab" * 1000]), 1)
    posterior = forward_backward(lattice, np.full(2, 1e-40))
    assert posterior.log_likelihood == pytest.approx(2000 * math.log(1e-40))
    assert posterior.counts == pytest.approx([1000, 1000])


def test_threads_do_not_change_the_result(monkeypatch):
    rng = np.random.default_rng(0)
    lattice = Lattice.build(Corpus.from_phones(rng.choice(list("abcd"), (3000, 20)).tolist()), 4)
    results = []
    for threads in (1, 3):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        results.append(train_unigram(lattice, 1.5, 2)[1])
    assert results[0].log_likelihood == results[1].log_likelihood
    assert (results[0].counts == results[1].counts).all()


@pytest.mark.parametrize(
    ("target", "near"),
    [(1.0, [1.38, 1.42]), (1.54, [1.5, 1.54, 1.58]), (1.7, [1.66, 1.7, 1.74]), (2, [1.78, 1.82])],
)
def test_the_search_for_d_finds_the_lowest_cost(target, near):
    best = min(near, key=lambda d: abs(d - target))
    assert search_d(lambda d: (abs(d - target), d)) == (best, near)


def test_description_length_prefers_the_true_words():
    rng = np.random.default_rng(0)
    lines = rng.choice(["kato", "mi", "sulen", "pa", "tiru"], (200, 3))
    corpus = Corpus.from_phones(["".join(line) for line in lines])
    lattice = Lattice.build(corpus, 15)
    words = np.zeros(len(corpus.phones), bool)
    words[np.cumsum([len(word) for word in lines.ravel()]) - 1] = True
    for wrong in (np.ones_like(words), corpus.hints == BOUNDARY):
        assert description_length(lattice, words) < description_length(lattice, wrong)


@pytest.mark.parametrize("seed", range(5))
def test_long_words_are_cut_after_every_third_phone(seed):
    ends = np.append(np.random.default_rng(seed).random(60) < 0.15, True)
    expected, depth = [], 0
    for is_end in ends:
        depth = 0 if is_end else (depth + 1) % 3
        expected.append(depth == 0)
    assert split_long_words(ends, 3).tolist() == expected
