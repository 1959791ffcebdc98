"""The chains against Goldwater's models as written, with every seating summed out."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import pytest

from lexiseg.corpus import JOINED, Corpus
from lexiseg.segmenters.bayes.sampler import PRIOR_MEAN, Hyperparameters, Sampler
from lexiseg.segmenters.lattice.index import Lattice

LONGEST = 3


def spelling(word, given):
    return given.word_end * (1 - given.word_end) ** (len(word) - 1) / given.phones ** len(word)


def unigram(sentences, given):
    probability, words, endings = 1.0, Counter(), Counter()
    for sentence in sentences:
        for place, word in enumerate(sentence, 1):
            prior, last = given.alpha * spelling(word, given), place == len(sentence)
            probability *= (words[word] + prior) / (words.total() + given.alpha)
            probability *= (endings[last] + 1) / (endings.total() + 2)
            words[word] += 1
            endings[last] += 1
    return probability


def bigram(sentences, given):
    pairs = [pair for sentence in sentences for pair in pairwise(["", *sentence, ""])]

    def rest(index, tables):
        if index == len(pairs):
            return 1.0
        (previous, word), earlier = pairs[index], pairs[:index]
        prior = given.alpha * (spelling(word, given) if word else 1) / 2
        shared = (tables.count(word) + prior) / (len(tables) + given.alpha)
        total = given.beta * shared * rest(index + 1, [*tables, word])
        if joined := earlier.count((previous, word)):
            total += joined * rest(index + 1, tables)
        return total / (sum(before == previous for before, _ in earlier) + given.beta)

    return rest(0, [])


def sentences_of(corpus, ends):
    words = iter(corpus.forms(np.array(ends)))
    return [[next(words) for _ in range(sum(ends[a:b]))] for a, b in pairwise(corpus.offsets)]


@pytest.mark.parametrize("window", [2, 40])
@pytest.mark.parametrize(("beta", "temperature"), [(None, 1), (None, 2), (0.7, 1)])
def test_samples_follow_the_posterior(beta, temperature, window):
    corpus = Corpus.from_phones(["ababa", "aab"], pauses=np.arange(8) == 5)
    given = Hyperparameters(1.5, beta, 0.6, 2)
    exact = {}
    for ends in product((False, True), repeat=8):
        if (corpus.obey_hints(np.array(ends)) == ends).all():
            sentences = sentences_of(corpus, ends)
            if max(len(word) for words in sentences for word in words) <= LONGEST:
                exact[ends] = (bigram if beta else unigram)(sentences, given) ** (1 / temperature)

    sampler, seen = Sampler(Lattice.build(corpus, LONGEST), given, [0], window), Counter()
    for _ in range(12_000):
        sampler.sweep(temperature)
        seen[tuple(sampler.chain.ends.tolist())] += 1
    total = sum(exact.values())
    assert set(seen) <= set(exact)
    assert sum(abs(seen[ends] / 12_000 - exact[ends] / total) for ends in exact) / 2 < 0.04


@pytest.mark.parametrize("beta", [None, 1.0])
def test_hyperparameters_follow_their_posterior(beta):
    sentences = [["ab", "c", "d"]] * 4 + [["ab"]]
    corpus = Corpus.from_phones(["".join(words) for words in sentences])
    hints = np.where(corpus.phones == 0, JOINED, 1).astype(np.int8)
    given = Hyperparameters(1.0, beta, 0.5, 300)
    sampler = Sampler(Lattice.build(replace(corpus, hints=hints), LONGEST), given, [0], 40)
    drawn = []
    for _ in range(4000):
        sampler.sweep()
        sampler.resample_beta() if beta else sampler.resample_shared()
        drawn.append(sampler.hyperparameters)

    # On a grid that is even in the logarithm, the prior gains a factor of the concentration.
    grid = np.geomspace(0.01, 1e5, 120)[:, None]
    ends = np.linspace(0.005, 0.995, 100)
    if beta:
        name, likelihood = "beta", bigram(sentences, replace(given, beta=grid))
    else:
        name, likelihood = "alpha", unigram(sentences, replace(given, alpha=grid, word_end=ends))
    posterior = likelihood * grid * np.exp(-grid / PRIOR_MEAN)
    posterior /= posterior.sum()
    logs = np.log([getattr(each, name) for each in drawn])
    assert logs.mean() == pytest.approx((posterior * np.log(grid)).sum(), abs=0.25)
    if not beta:
        word_end = np.mean([each.word_end for each in drawn])
        assert word_end == pytest.approx((posterior * ends).sum(), abs=0.06)
