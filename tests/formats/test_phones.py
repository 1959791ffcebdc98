"""Text to phones."""

import unicodedata

import numpy as np
import pytest
from formats.writers import TEXTS, phones, seen_by_model, words
from hypothesis import given
from hypothesis import strategies as st

from lexiseg.corpus import BOUNDARY
from lexiseg.errors import LexisegError
from lexiseg.formats import ReadOptions, from_strings
from lexiseg.formats.spelling import spelled_words
from lexiseg.formats.translations import translation_words

PHONES = ["a", "ɔ̃́", "é", "aː", "tʰ", "t͡s", "ᵐb", "kʷʼ", "ŋ̀", "i˧˥", "ˈo", "s", "ệ"]
UTTERANCES = st.lists(
    st.lists(st.lists(st.sampled_from(PHONES), min_size=1, max_size=4), min_size=2, max_size=4),
    min_size=1,
    max_size=4,
)


def cut(*texts, **options):
    return from_strings(texts, options=ReadOptions(**options))


def spaced(utterances):
    return [" ".join(map("".join, utterance)) for utterance in utterances]


@given(UTTERANCES, st.sampled_from(["NFC", "NFD"]))
def test_phones_and_words_come_back_whole_in_either_normal_form(utterances, form):
    dataset = cut(*(unicodedata.normalize(form, t) for t in spaced(utterances)), spaces="words")
    expected = [word for utterance in utterances for word in utterance]
    assert phones(dataset) == [phone for word in expected for phone in word]
    assert words(dataset) == ["".join(word) for word in expected]
    own = [unicodedata.normalize(form, "".join(word)) for word in expected]
    assert spelled_words(dataset, dataset.reference.ends) == own


@given(st.lists(st.text("nga'ʰᵐb\u0301 ", max_size=12).map("ka{}".format), min_size=1, max_size=4))
def test_the_model_sees_the_same_with_and_without_spaces(texts):
    options = {"spaces": "words", "digraphs": "ng"}
    without = cut(*(text.replace(" ", "") for text in texts), **options)
    assert seen_by_model(cut(*texts, **options)) == seen_by_model(without)
    assert without.reference is None


@given(st.lists(st.text(max_size=20), max_size=4), st.booleans())
def test_any_text_gives_spans_in_order_or_a_clear_error(texts, symbols):
    try:
        dataset = cut(*texts, symbols=symbols)
    except LexisegError:
        return
    lengths = np.repeat([len(u.text) for u in dataset.utterances], dataset.corpus.lengths)
    starts, stops = dataset.spans.T
    assert ((starts >= 0) & (starts < stops) & (stops <= lengths)).all()
    assert ((stops[:-1] <= starts[1:]) | (dataset.corpus.hints[:-1] == BOUNDARY)).all()


@pytest.mark.parametrize(
    "text",
    [
        "DH AH0 K AE1 T",
        "uː m a tʃ aɪ",
        "dh ah k ae t",
        "17 3 250 3",
        "phn2 phn12 phn64",
        "t_h a: N",
    ],
)
def test_spaces_between_phones(text):
    dataset = cut(text)
    assert phones(dataset) == text.split()
    assert dataset.reference is None


@pytest.mark.parametrize(
    "text",
    [
        "dh ah ;esyll ;eword k ae t ;esyll ;eword",
        "dh ah;eword k ae t;eword",
        "dh_ah ;eword k_ae_t ;eword",
        "dh ah | k ae t",
        "dh.ah k.ae.t",
    ],
)
def test_phones_and_words_both_marked(text):
    dataset = cut(text)
    assert phones(dataset) == ["dh", "ah", "k", "ae", "t"]
    assert words(dataset) == ["dhah", "kaet"]


def test_word_tags_without_phone_separators():
    assert words(cut("hel;esyll lo;esyll ;eword world ;eword")) == ["hello", "world"]


def test_spaces_that_could_be_either_are_asked_about():
    text = "ba k a mi t o na"
    with pytest.raises(LexisegError, match="--spaces"):
        cut(text)
    assert len(phones(cut(text, spaces="phones"))) == len(words(cut(text, spaces="words"))) == 7


def test_pauses_are_boundaries_and_no_reference():
    dataset = cut("kema ndoko", spaces="pauses")
    assert np.flatnonzero(dataset.corpus.hints == BOUNDARY).tolist() == [3, 8]
    assert dataset.reference is None


def test_a_few_stray_spaces_are_no_reference():
    dataset = cut(*["kemandokosalutongo"] * 20, "kemandoko salutongo")
    assert dataset.reference is None
    assert "--spaces pauses" in dataset.reading.details[-1]


def test_digraphs_in_any_case_longest_first_and_with_marks():
    dataset = cut("Ngwa mbaá ngʷa n-ga", digraphs="ng,ngw,mb,aa")
    assert phones(dataset) == ["ngw", "a", "mb", "aá", "ngʷ", "a", "n", "g", "a"]


@pytest.mark.parametrize("profile", ["Grapheme\tIPA\nng\tŋ\n^mb\tᵐb\na\ta\n", "ng\nmb\n", "ng,mb"])
def test_digraphs_from_a_profile(save, profile):
    assert phones(cut("ngamba", profile=save("p.tsv", profile))) == ["ng", "a", "mb", "a"]


def test_ordinary_writing_does_not_split_the_lexicon():
    dataset = cut("Bala ko, bala.", "«Bala!» ‘Ko bala,’ (ko)… 'Bala ko.'")
    assert set(words(dataset)) == {"bala", "ko"}
    assert spelled_words(dataset, dataset.reference.ends)[:3] == ["Bala", "ko", "bala"]


@pytest.mark.parametrize("sign", "'’ʼ")
def test_ejectives_are_kept_with_their_consonant(sign):
    dataset = cut(f"Zek{sign}u rok{sign}.")
    assert phones(dataset) == ["z", "e", f"k{sign}", "u", "r", "o", f"k{sign}"]


def test_apostrophes_of_several_shapes_are_one_phone():
    assert set(words(cut("ak’ab ak’ab ak'ab"))) == {"ak’ab"}


def test_a_glottal_stop_that_begins_words_stays_with_them():
    assert words(cut("'ana bat 'ana", "bat 'ana")) == ["'ana", "bat", "'ana", "bat", "'ana"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ma55 ko21 ma55", "m a55 k o21 m a55"),
        ("ta7an 7in", "t a 7 a n 7 i n"),
        ("ka:ma ta:ka sa:l", "k a: m a t a: k a s a: l"),
        ("lUk D*z 6 b7 wIT hIz", "l U k D * z 6 b 7 w I T h I z"),
        ("D@ k{t sIN t_hi:", "D @ k { t s I N t_h i:"),
    ],
)
def test_symbols_that_are_phones_need_no_flag(text, expected):
    assert phones(cut(text)) == expected.split()


def test_one_flag_overrides_either_reading():
    assert words(cut("Bala kolo,", symbols=True)) == ["Bala", "kolo,"]
    assert words(cut("lUk wIT hIz,", symbols=False)) == ["luk", "wit", "hiz"]


def test_clitics_keep_their_sign_in_the_users_spelling():
    dataset = cut("Bala =ka mo- ndoko -na <script>")
    assert words(dataset) == ["bala", "ka", "mo", "ndoko", "na", "script"]
    spelled = spelled_words(dataset, dataset.reference.ends)
    assert spelled[:5] == ["Bala", "=ka", "mo-", "ndoko", "-na"]
    assert dataset.utterances[0].text.endswith("<script>")


@pytest.mark.parametrize(
    ("text", "whole"),
    [("Kéma ndòko", "Kémandòko"), ("d.uw y.uw", "d.uw.y.uw"), ("D UW | Y", "DUWY")],
)
def test_a_found_word_has_no_space_in_it(text, whole):
    dataset = cut(text)
    assert spelled_words(dataset, dataset.corpus.hints == BOUNDARY) == [whole]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("L&apos; eau, c’est «Ça»!", "l eau c est ça"),
        ("I don't know - John's?", "i don't know john's"),
        ("从前，在 Yongning", "从 前 在 yongning"),
        ("मैं घर जाता हूँ।", "मैं घर जाता हूँ"),
        ("猫がミルクを飲む", "猫 が ミルク を 飲 む"),
        ("กินข้าว", "กิน ข้า ว"),
    ],
)
def test_words_of_translations(text, expected):
    assert translation_words([text]) == (tuple(expected.split()),)


def test_the_smallest_and_a_very_long_corpus():
    assert cut("a").corpus.lengths.tolist() == [1]
    assert cut("a", "b", "a").corpus.lengths.tolist() == [1, 1, 1]
    assert cut(" ".join(TEXTS * 2000)).corpus.lengths.tolist() == [124_000]


def test_limits_are_named():
    with pytest.raises(LexisegError, match="limit of 1,000,000"):
        cut("ab" * 500_001)
    with pytest.raises(LexisegError, match="limit of 10,000"):
        cut(" ".join(f"u{n}" for n in range(10_001)), spaces="phones")


def test_wide_spaces_between_words_of_spaced_phones():
    assert words(cut("DH AH0  K AE1 T", "AH0   D AO1 G")) == ["DHAH0", "KAE1T", "AH0", "DAO1G"]


def test_punctuation_is_dropped_from_text_without_spaces_too():
    texts = ["Kema ko: salu, weni.", "Tongo ko: kema, salu.", "Weni ko: tongo."]
    unspaced = [text.replace(" ", "") for text in texts]
    assert seen_by_model(cut(*unspaced)) == seen_by_model(cut(*texts))


def test_a_word_across_punctuation_reads_back_the_same():
    dataset = cut("Abui, ‘tool’ u-pa.")
    assert spelled_words(dataset, dataset.corpus.hints == BOUNDARY) == ["Abuitoolu-pa"]
