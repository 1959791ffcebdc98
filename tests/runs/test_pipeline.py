import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexiseg
from lexiseg import pipeline, segmenters
from lexiseg.corpus import BOUNDARY, Corpus
from lexiseg.errors import LexisegError
from lexiseg.guidance import Guidance, Sentence, corrections, guide, sentences_of
from lexiseg.segmentation import Job, Segmentation, Segmenter

WORDS = {"kalu": "dog", "mitʰa": "sleeps", "sóno": "child", "bere": "runs", "na": "the"}
NOUNS, VERBS = ("kalu", "sóno", "na kalu", "na sóno"), ("mitʰa", "bere")
TEXTS = [f"{noun} {verb}" for noun in NOUNS for verb in VERBS] * 2
TRANSLATIONS = [" ".join(map(WORDS.get, text.split())) for text in TEXTS]


def unspaced(lines):
    return [line.replace(" ", "") for line in lines]


def sentence(text):
    return Sentence(tuple(map(tuple, text.split())))


def lines(sentences):
    return [" ".join(map("".join, sentence.words)) for sentence in sentences]


@pytest.mark.parametrize("model", segmenters.names())
def test_every_model_trains_saves_loads_and_applies(model, tmp_path):
    quick = {"trainer": {"max_epochs": 1}} if "trainer" in segmenters.settings_for(model) else {}
    result = lexiseg.segment(
        TEXTS,
        TRANSLATIONS,
        model=model,
        known=["k alumitʰ a", "zuzu kalu"],
        word_list=["bere", "xyz"],
        **quick,
    )
    assert unspaced(result) == unspaced(TEXTS)
    assert result[0] == result[8] == "k alumitʰ a"

    loaded = lexiseg.load(result.save(tmp_path / "run"))
    assert loaded.segmented == result.segmented
    assert loaded.lexicon == result.lexicon
    new, translations = (
        ["nasónobere", "kaluʔaqʼi", "a", "berena"],
        ["the child runs", "cat", "", ""],
    )
    applied = loaded.apply(new, translations, known=["b eren a"])
    assert unspaced(applied) == new
    assert applied[3] == "b eren a"
    assert applied.segmented == result.apply(new, translations, known=["b eren a"]).segmented
    assert lexiseg.load(applied.save(tmp_path / "applied")).segmented == applied.segmented


class Spy(Segmenter):
    """Cuts where it must, and keeps what it saw."""

    def fit(self, corpus, job):
        self.corpus = corpus
        found = Segmentation(corpus.hints == BOUNDARY)
        if job.observer:
            job.observer(0, {}, found)
        return found

    apply = fit

    def state(self):
        return {}

    def restore(self, state):
        pass


@pytest.fixture
def spy(monkeypatch):
    spy = Spy()
    monkeypatch.setattr(segmenters, "create", lambda settings: spy)
    return spy


def test_known_sentences_from_elsewhere_are_learnt_from_but_not_returned(spy):
    dataset = lexiseg.read(["kaluna", "bere"], ["the dog", "runs"])
    guidance = Guidance([Sentence((("z", "u"), ("n", "a")), ("cat",))], [("z", "u"), ("q",)])
    observed = []
    job = Job(observer=lambda step, figures, found: observed.append(len(found.ends)))
    run = pipeline.train(dataset, {"name": "spy"}, job, guidance=guidance)
    assert spy.corpus.forms(spy.corpus.hints == BOUNDARY) == ["kaluna", "bere", "zu", "na"]
    assert spy.corpus.known.tolist() == [False, False, True]
    assert spy.corpus.translations[2] == ("cat",)
    assert [[spy.corpus.inventory[p] for p in word] for word in spy.corpus.word_list] == [
        ["z", "u"]
    ]
    assert run.forms == ["kaluna", "bere"] and observed == [10]
    assert run.config["guidance"]["unusable_words"] == 1


def test_known_sentences_are_left_out_of_the_scores():
    result = lexiseg.segment(["kalu bere", "sóno mitʰa"], model="pauses", known=["kalu bere"])
    assert result.segmented == ["kalu bere", "sónomitʰa"]
    assert result.metrics["token_fscore"] == 0


@given(
    st.lists(st.lists(st.text("ab", min_size=1, max_size=2), min_size=1, max_size=3), min_size=1)
)
def test_a_whole_output_passed_back_is_kept_even_where_repeats_differ(utterances):
    texts = [" ".join(words) for words in utterances]
    guided = guide(Corpus.from_phones(unspaced(texts)), Guidance(list(map(sentence, texts))))
    assert guided.known.all()
    assert lines(sentences_of(guided, guided.obey_hints(np.ones_like(guided.hints, bool)))) == texts


def test_corrections_are_the_changed_sentences_and_those_known_before():
    corpus = Corpus.from_phones(["abc", "bca", "cab", "aab"])
    corpus = guide(corpus, Guidance([sentence("a bc"), sentence("aa b")]))
    edited = list(map(sentence, ["a bc", "b ca", "cab", "a ab"]))
    assert lines(corrections(edited, corpus, corpus.hints == BOUNDARY)) == ["b ca", "a ab", "a bc"]


def test_only_the_monolingual_condition_shows_the_model_gold_words(spy):
    dataset = lexiseg.read(["kalu bere"], ["dog runs"])
    pipeline.train(dataset, {"name": "spy"})
    assert spy.corpus.translations == (("dog", "runs"),)
    assert (spy.corpus.hints == BOUNDARY).sum() == 1
    pipeline.train(dataset, {"name": "spy"}, condition="monolingual")
    assert spy.corpus.translations == (("kalu", "bere"),)
    with pytest.raises(LexisegError, match="needs gold words"):
        pipeline.train(lexiseg.read(["kalubere"]), {"name": "spy"}, condition="monolingual")


def test_apply_keeps_the_ids_of_training(spy):
    applied = lexiseg.segment(["mnop"], model="tp").apply(["anz"])
    assert spy.corpus.inventory == ("m", "n", "o", "p", "a", "z")
    assert applied.run.config["trained_on"]["seed"] == 0


def test_a_model_that_needs_translations_says_so():
    with pytest.raises(LexisegError, match="needs translations"):
        lexiseg.segment(TEXTS, model="proportional")
