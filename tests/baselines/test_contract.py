"""What MaxEnt and the baselines all promise."""

import io
import random
from dataclasses import replace

import numba
import numpy as np
import pytest

from lexiseg.corpus import Corpus
from lexiseg.guidance import Guidance, Sentence, guide
from lexiseg.segmentation import Job
from lexiseg.segmenters import create, settings_for

WORDS = ["tapo", "kimut", "se", "lonat", "birek", "du", "mafi", "gost"]
LEARNERS = [
    ("maxent", {"delete": "t", "iterations": 5}),
    ("maxent", {"d": 1.5, "all_pairs": False, "features": [], "iterations": 5}),
    ("dpseg", {"sweeps": 30, "chains": 2}),
    ("dpseg-bigram", {"sweeps": 30, "chains": 2}),
]
MODELS = [*LEARNERS, ("tp", {}), ("proportional", {}), ("pauses", {})]
every_model = pytest.mark.parametrize(("name", "settings"), MODELS)
every_learner = pytest.mark.parametrize(("name", "settings"), LEARNERS)


def corpus_of(sentences):
    return Corpus.from_phones(["".join(words) for words in sentences], sentences)


def sentences(count, words=3):
    draws = random.Random(0)
    return [draws.choices(WORDS, k=draws.randint(1, words)) for _ in range(count)]


def check(corpus, result):
    assert (result.ends == corpus.obey_hints(result.ends)).all()
    if result.confidence is not None:
        assert result.confidence.shape == (result.ends.sum(),)
        assert ((result.confidence >= 0) & (result.confidence <= 1)).all()
    assert result.underlying is None or len(result.underlying) == result.ends.sum()
    assert np.isfinite(list(result.diagnostics.values())).all()


@every_model
@pytest.mark.parametrize("text", [[["t"]], [["t"], ["a"], ["t"]], [["tapo", "se"]], [["t" * 50]]])
def test_tiny_corpora(name, settings, text):
    corpus, model = corpus_of(text), create(settings_for(name, **settings))
    check(corpus, model.fit(corpus, Job()))
    check(corpus, model.apply(corpus, Job()))


@every_learner
def test_a_long_utterance_does_not_underflow(name, settings):
    long = random.Random(1).choices(WORDS, k=550)
    corpus = corpus_of([*sentences(100), long])
    result = create(settings_for(name, **settings)).fit(corpus, Job())
    check(corpus, result)
    assert corpus.lengths[-1] > 2000
    assert np.isin(corpus.forms(result.ends)[-400:], WORDS).mean() > 0.7
    assert result.confidence[-400:].mean() > 0.5


@every_model
def test_known_sentences_stay_as_given(name, settings):
    known = ["ta", "pokimutlonatbirekmafigostsedu", "s", "e"]
    guidance = Guidance((Sentence(tuple(map(tuple, known))),), (tuple("mafi"),))
    corpus, reports = guide(corpus_of(sentences(30)), guidance), []
    job = Job(
        progress=lambda *report: reports.append(report),
        observer=lambda *seen: check(corpus, seen[2]),
    )
    result = create(settings_for(name, **settings)).fit(corpus, job)
    check(corpus, result)
    assert corpus.forms(result.ends)[-4:] == known
    assert reports[-1][1] == reports[-1][2]


@every_learner
def test_a_listed_word_is_found(name, settings):
    corpus = corpus_of([*sentences(150), ["tapo", "kastebul", "gost"]])
    listed = guide(corpus, Guidance(word_list=(tuple("kaste"), tuple("bul"))))
    model = create(settings_for(name, **settings))
    assert corpus.forms(model.fit(listed, Job()).ends)[-3:-1] == ["kaste", "bul"]


@every_model
def test_a_stored_model_segments_unseen_phones_and_words(name, settings):
    corpus, model = corpus_of(sentences(150)), create(settings_for(name, **settings))
    model.fit(corpus, Job())
    np.savez(file := io.BytesIO(), **model.state())
    restored = create(settings_for(name, **settings))
    restored.restore(dict(np.load(io.BytesIO(file.getvalue()), allow_pickle=False)))

    new = corpus_of([["lonat", "ʒøx", "birek"], ["ø"]]).with_inventory(corpus.inventory)
    new = replace(new, translations=(new.translations[0], ()))
    result = restored.apply(new, Job())
    check(new, result)
    assert (result.ends == model.apply(new, Job()).ends).all()
    assert name in ("pauses", "tp") or {"lonat", "birek"} <= set(new.forms(result.ends))


@pytest.mark.parametrize(
    ("name", "settings"),
    [("maxent", {"delete": "t", "d": 1.5, "iterations": 2}), ("dpseg-bigram", {"sweeps": 3})],
)
def test_threads_do_not_change_the_result(name, settings, monkeypatch):
    corpus, results = corpus_of(sentences(2500, words=8)), []
    for threads in (1, 2):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        results.append(create(settings_for(name, **settings)).fit(corpus, Job()))
    assert (results[0].ends == results[1].ends).all()
    assert (results[0].confidence == results[1].confidence).all()
    assert results[0].diagnostics == results[1].diagnostics
