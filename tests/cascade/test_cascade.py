from dataclasses import replace

import numba
import numpy as np
import pytest

from lexiseg import corpora, formats, pipeline
from lexiseg.corpus import BOUNDARY, JOINED, Corpus
from lexiseg.errors import LexisegError
from lexiseg.scoring.lexicon import build_lexicon
from lexiseg.scoring.scores import correct_tokens, score
from lexiseg.segmentation import Job
from lexiseg.segmenters import create, settings_for
from lexiseg.segmenters.cascade import first_pass
from lexiseg.segmenters.cascade.pairs import number_pairs


def cascade(**settings):
    return create(settings_for("cascade", **settings))


@pytest.fixture(scope="module")
def demo():
    dataset = corpora.load("demo")
    return dataset, cascade().fit(dataset.corpus, Job())


def test_each_stage_adds_to_the_score(demo):
    dataset, full = demo
    first = cascade(rounds=0, review=None).fit(dataset.corpus, Job())
    reviewed = cascade(rounds=0).fit(dataset.corpus, Job())
    scores = [score(dataset, found)["token_fscore"] for found in (first, reviewed, full)]
    assert 0.6 < scores[0] < scores[1] < scores[2]


def test_fast_stops_early(demo):
    stages = set()
    found = cascade(fast=True).fit(
        demo[0].corpus, Job(progress=lambda stage, *_: stages.add(stage))
    )
    assert stages == {"first pass"}
    assert score(demo[0], found)["token_fscore"] > 0.7


def test_threads_do_not_change_the_result(demo, monkeypatch):
    dataset, found = demo
    monkeypatch.setattr(
        numba.config, "NUMBA_NUM_THREADS", 3 - min(numba.config.NUMBA_NUM_THREADS, 2)
    )
    assert (cascade().fit(dataset.corpus, Job()).end_probability == found.end_probability).all()


def test_a_long_text_goes_through_the_first_pass_in_blocks(demo, monkeypatch):
    dataset, _ = demo
    monkeypatch.setattr(first_pass, "_BLOCK_PHONES", len(dataset.corpus.phones) // 3)
    assert score(dataset, cascade().fit(dataset.corpus, Job()))["token_fscore"] > 0.75


def test_one_long_utterance_is_segmented_as_well_as_many():
    dataset = corpora.load("demo", sentences=400)
    corpus = dataset.corpus
    phones = [corpus.inventory[phone] for phone in corpus.phones]
    dataset = replace(dataset, corpus=Corpus.from_phones([phones], [sum(corpus.translations, ())]))
    assert score(dataset, cascade().fit(dataset.corpus, Job()))["token_fscore"] > 0.75


def test_known_sentences_improve_the_others(demo):
    dataset, alone = demo
    corpus = dataset.corpus
    known = np.arange(len(corpus)) < 100
    given = np.where(dataset.reference.ends, BOUNDARY, JOINED).astype(np.int8)
    hints = np.where(np.repeat(known, corpus.lengths), given, corpus.hints)
    dataset = replace(dataset, corpus=replace(corpus, hints=hints, known=known))
    helped = cascade().fit(dataset.corpus, Job())
    assert (helped.ends == dataset.reference.ends)[: corpus.offsets[100]].all()
    assert score(dataset, helped)["token_fscore"] > score(dataset, alone)["token_fscore"] + 0.03


def test_a_word_list_helps_and_its_words_are_sure(demo):
    dataset, alone = demo
    corpus, ends = dataset.corpus, dataset.reference.ends
    words = np.split(corpus.phones, np.flatnonzero(ends) + 1)[:-1]
    corpus = replace(corpus, word_list=tuple({tuple(word.tolist()) for word in words}))
    helped = cascade().fit(corpus, Job())
    assert score(dataset, helped)["token_fscore"] > score(dataset, alone)["token_fscore"] + 0.03
    listed = set(corpus.forms(ends))
    assert {e.confidence for e in build_lexicon(corpus, helped) if e.form in listed} == {1}


def test_new_sentences_do_not_affect_each_other(demo):
    corpus, model = demo[0].corpus, cascade()
    model.fit(corpus.part(0, 500), Job())
    together = model.apply(corpus.part(500, 600), Job())
    alone = model.apply(corpus.part(500, 503), Job())
    assert alone.end_probability == pytest.approx(together.end_probability[: len(alone.ends)])


@pytest.mark.parametrize(
    "lines", [["a"], ["a", "b", "a"], ["ab"], ["a" * 300], ["abcde" * 600], ["ab", "c" * 50]]
)
@pytest.mark.parametrize("source_words", [0, 1, 90])
def test_odd_corpora_give_finite_results(lines, source_words):
    corpus = Corpus.from_phones(lines, [[f"w{i}" for i in range(source_words)]] * len(lines))
    model = cascade()
    for found in (model.fit(corpus, Job()), model.apply(corpus, Job())):
        assert "".join(corpus.forms(found.ends)) == "".join(lines)
        for values in (found.end_probability, found.confidence, found.type_confidence):
            assert ((values >= 0) & (values <= 1)).all()


@pytest.mark.parametrize("settings", [{"review": 3}, {"review": {"sufix": 1}}, {"d": "best"}])
def test_a_wrong_setting_is_named(settings):
    with pytest.raises(LexisegError, match=f"'{next(iter(settings))}'"):
        cascade(**settings)


def test_accuracy_and_confidence_on_five_languages(shared):
    floors = {"mboshi": 0.65, "griko": 0.45, "tsez": 0.7, "teanu": 0.72, "brent": 0.86}
    errors = []
    for name, floor in floors.items():
        table = shared / "corpora" / "tables" / f"{name}.tsv"
        dataset = formats.read(table) if table.exists() else corpora.load(name)
        run = pipeline.train(dataset, settings_for("cascade"))
        assert run.metrics["token_fscore"] >= floor, name
        confidence = run.segmentation.confidence
        excess = confidence - correct_tokens(run.segmentation.ends, dataset.reference.ends)
        errors.append(abs(np.bincount((confidence * 10).astype(int), excess)).sum() / len(excess))
        if name == "mboshi":
            words = set(dataset.corpus.forms(dataset.reference.ends))
            assert np.mean([entry.form in words for entry in run.lexicon[:500]]) >= 0.9
    assert np.mean(errors) <= 0.1


@pytest.mark.parametrize("size", [0, 1, 500])
def test_pairs_are_numbered_as_they_first_occur(size):
    left, right = np.random.default_rng(size).choice([0, 1, 2, 7, 2**20, 2**31 - 1], (2, size))
    seen = {}
    expected = [seen.setdefault(pair, len(seen)) for pair in zip(left, right, strict=True)]
    numbers, firsts = number_pairs(left, right)
    assert numbers.tolist() == expected
    assert firsts.tolist() == [expected.index(number) for number in range(len(seen))]
