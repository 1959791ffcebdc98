import numpy as np
import pytest

from lexiseg import corpora
from lexiseg.corpus import Corpus
from lexiseg.errors import LexisegError
from lexiseg.scoring.scores import score
from lexiseg.segmentation import Job
from lexiseg.segmenters import create, settings_for


def fit(name, corpus, seed=0, **settings):
    return create(settings_for(name, **settings)).fit(corpus, Job(seed))


def test_pauses_cuts_nowhere_else():
    corpus = Corpus.from_phones(["abcd", "ef"], pauses=np.arange(6) == 0)
    assert corpus.forms(fit("pauses", corpus).ends) == ["a", "bcd", "ef"]


def test_proportional_follows_the_translation_or_else_the_mean_word():
    corpus = Corpus.from_phones(["abcdef", "abcdef", "a"], [["x", "yy"], [], ["x", "yyy"]])
    result = fit("proportional", corpus)
    assert corpus.forms(result.ends) == ["ab", "cdef", "ab", "cd", "ef", "a"]
    assert result.aligned.tolist() == [0, 1, 0, 0, 0, 1]
    with pytest.raises(LexisegError, match="needs translations"):
        fit("proportional", Corpus.from_phones(["ab"]))


@pytest.mark.parametrize("dependency", ["forward", "backward", "mutual"])
@pytest.mark.parametrize("threshold", ["relative", "absolute"])
def test_tp_cuts_between_words_that_share_no_phone(dependency, threshold):
    words = ["abc", "def", "ghi"]
    corpus = Corpus.from_phones([first + second for first in words for second in words])
    result = fit("tp", corpus, dependency=dependency, threshold=threshold)
    assert set(corpus.forms(result.ends)) == set(words)


def test_dpseg_depends_on_the_seed_and_samples_only_when_asked():
    corpus = Corpus.from_phones(["abcabdabc", "dabcab"] * 3)
    first, second = (fit("dpseg", corpus, seed, sweeps=10).diagnostics for seed in (0, 1))
    assert first != second
    fixed = fit("dpseg", corpus, sweeps=10, alpha=20, sample_hyperparameters=False)
    assert fixed.diagnostics["alpha"] == 20


def test_one_short_chain_reaches_the_original_on_brent(shared):
    dataset = corpora.load("brent")
    assert score(dataset, fit("dpseg", dataset.corpus, chains=1, sweeps=40))["token_fscore"] > 0.55
