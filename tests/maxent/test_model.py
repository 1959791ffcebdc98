import random

import numpy as np
import pytest

from lexiseg import corpora, formats
from lexiseg.corpora.alternation import Word, alternating_dataset
from lexiseg.corpus import Corpus
from lexiseg.errors import LexisegError
from lexiseg.scoring.scores import score
from lexiseg.segmentation import Job
from lexiseg.segmenters import create, settings_for
from lexiseg.segmenters.maxent.vowels import find_vowels

WORDS = "mant polt risk bunt galt femp sort nilo kuba dest weki lomp hirt zanu obel ikas".split()  # noqa: SIM905


def maxent(**settings):
    return create(settings_for("maxent", **settings))


def language(change):
    """`change` gets a word, its neighbours ("" is a pause) and a random number."""
    draws, sentences = random.Random(0), []
    for _ in range(500):
        words = ["", *draws.choices(WORDS, k=draws.randint(1, 4)), ""]
        triples = zip(words, words[1:], words[2:], strict=False)
        sentences.append([Word(tuple(change(*t, draws.random())), tuple(t[1])) for t in triples])
    return alternating_dataset("", list(map(str, range(500))), sentences)


@pytest.fixture(scope="module")
def deleting():
    def change(_, word, after, draw):
        rate = 0.1 if after[:1] in "aeiou" else 0.6
        return word.removesuffix("t") if draw < rate else word

    return language(change)


def test_learns_a_deletion_and_its_contexts(deleting):
    result = maxent(delete="t").fit(deleting.corpus, Job())
    scores = score(deleting, result)
    assert min(scores[f"{name}_fscore"] for name in ("token", "underlying_type", "deleted_t")) > 0.9

    rates = {row["context"]: row["rate"] for row in result.tables["processes"]}
    assert rates == pytest.approx({"consonant": 0.6, "vowel": 0.1, "pause": 0.1}, abs=0.07)
    applied = sum(row["applied"] for row in result.tables["processes"])
    assert result.diagnostics["deletions_posited_t"] == applied
    assert result.diagnostics["underlying_types"] == len(set(result.underlying))
    weights = {row["constraint"]: row["weight"] for row in result.tables["constraints"]}
    assert weights["Max(t]#)"] < weights["Max(t]C)"]


def test_learns_a_declared_substitution_at_the_start_of_words():
    def change(before, word, _, draw):
        softens = before and before[-1] in "aeiou" and word[0] == "p" and draw < 0.5
        return "f" + word[1:] if softens else word

    dataset = language(change)
    process = {"phone": "p", "becomes": "f", "edge": "initial", "contexts": ["vowel"]}
    result = maxent(processes=[process], d=1.5).fit(dataset.corpus, Job())
    assert result.diagnostics["substitutions_posited_p"] > 0
    assert result.underlying == dataset.reference.underlying


def test_restores_a_phone_that_the_new_text_never_shows(deleting):
    model = maxent(delete=["t"], d=1.5)
    trained = model.fit(deleting.corpus, Job())
    assert model.apply(deleting.corpus, Job()).underlying == trained.underlying
    new = Corpus.from_phones(["mankuba"]).with_inventory(deleting.corpus.inventory)
    assert model.apply(new, Job()).underlying == (tuple("mant"), tuple("kuba"))


@pytest.mark.parametrize("constraints", ["none", "ot", "lexical", "both"])
def test_only_the_named_weights_keep_their_signs(deleting, constraints):
    model = maxent(delete="t", d=1.5, constraints=constraints, start="zero", l1=0, l2=0.1, rounds=1)
    model.fit(deleting.corpus, Job())
    state = model.state()
    assert (state["constraint_weights"] <= 0).all() == (constraints in ("ot", "both"))
    assert (state["entry_weights"] > 0).all() == (constraints in ("lexical", "both"))


def test_l2_shrinks_the_weights_and_l1_zeroes_them(deleting):
    def weights(**settings):
        model = maxent(d=1.5, features=["length"], **settings)
        model.fit(deleting.corpus, Job())
        return model.state()["entry_weights"]

    weak, strong = weights(l1=0, l2=0.01), weights(l1=0, l2=1)
    assert strong.max() < weak.max()
    assert len(weights(l1=5)) < len(weights(l1=0, l2=1, constraints="none"))


@pytest.mark.parametrize(
    ("phones", "vowels"),
    [
        ("AH0 EY1 ER0 DH Y NG", "AH0 EY1 ER0"),
        ("ah iy el y hh", "ah iy el"),
        ("6 & I # L D y w N", "6 & I # L"),
        ("aː ɛ̃ ə n̩ i̯ tʰ ᵐb j ai", "aː ɛ̃ ə n̩ ai"),
        ("y ø j t", "y ø"),
        ("á ώ ε y mb ng", "á ώ ε"),
        ("а й я т", "а я"),
    ],
)
def test_knows_the_vowels_of_common_alphabets(phones, vowels):
    assert find_vowels(phones.split()) == set(vowels.split())


def test_declared_vowels_replace_the_known_ones():
    result = maxent(vowels=[1, "x", "u"], d=1.5).fit(Corpus.from_phones(["a1", "Xb"]), Job())
    rows = result.tables["phone_classes"]
    assert {row["phone"] for row in rows if row["class"] == "vowel"} == {"1", "X"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"delete": "q"}, "no phone 'q'"),
        ({"delete": "t", "processes": [{"phone": "t"}]}, "twice"),
        ({"delete": "t,T"}, "twice"),
        ({"processes": "t"}, "must be a list"),
        ({"processes": [{"becomes": "t"}]}, "needs a phone"),
        ({"processes": [{"phone": "t", "egde": "final"}]}, "no key 'egde'"),
        ({"processes": [{"phone": "t", "contexts": ["C"]}]}, "consonant, vowel, pause"),
        ({"processes": [{"phone": "t", "becomes": "t"}]}, "changes nothing"),
        ({"constraints": "all"}, "none, ot, lexical, both"),
        ({"vowels": "e,o"}, "none of these vowels"),
        ({"d": "best"}, "'d' must be a number"),
    ],
)
def test_bad_settings_get_one_clear_line(settings, message):
    with pytest.raises(LexisegError, match=message):
        maxent(**settings).fit(Corpus.from_phones(["tata"]), Job())


def test_brent_with_d_chosen_without_gold(shared):
    dataset = corpora.load("brent")
    assert score(dataset, maxent().fit(dataset.corpus, Job()))["token_fscore"] >= 0.82


def simulated(shared, tmp_path, sentences):
    lines = (shared / "corpora/tables/english-td.tsv").read_text().splitlines(keepends=True)
    (tmp_path / "part.tsv").write_text("".join(lines[: sentences + 1]))
    return formats.read([tmp_path / "part.tsv"], formats.ReadOptions())


def test_a_small_corpus_does_not_fall_into_single_phones(shared, tmp_path):
    dataset = simulated(shared, tmp_path, 100)
    assert score(dataset, maxent().fit(dataset.corpus, Job()))["token_fscore"] > 0.3


def test_recovers_simulated_deletions(shared, tmp_path):
    dataset = simulated(shared, tmp_path, 4000)
    scores = score(dataset, maxent(delete="t,d", d=1.56).fit(dataset.corpus, Job()))
    names = ("token", "underlying_type", "deleted_t", "deleted_d")
    assert (np.array([scores[f"{name}_fscore"] for name in names]) > [0.76, 0.37, 0.58, 0.5]).all()
