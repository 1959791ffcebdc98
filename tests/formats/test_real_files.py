"""Files as their owners saved them. The counts were taken from the files without these readers."""

import pytest
from formats.writers import words

from lexiseg.formats import read, read_word_list


@pytest.mark.parametrize(
    ("name", "utterances", "translated", "tokens"),
    [
        ("eaf/muyu.eaf", 236, 234, 1289),
        ("eaf/wan.eaf", 166, 166, 1124),
        ("eaf/totoli.eaf", 80, 79, 352),
        ("eaf/cofan_kuke_chiste.eaf", 161, 160, 929),
        ("eaf/lacito_buddhism.eaf", 13, 13, 226),
        ("flextext/apalai.flextext", 61, 61, 311),
        ("flextext/tuwari.flextext", 15, 14, 109),
        ("flextext/zilo.flextext", 71, 19, 499),
        ("pangloss/FOURMI.xml", 15, 15, 120),
        ("pangloss/crdo-LIF_DANCE.xml", 323, 323, 2430),
        ("pangloss/crdo-NRU_F4_36_TIGER_WITH_EGG.xml", 52, 52, 629),
        ("toolbox/kakabe.txt", 544, 428, 7327),
        ("igt/tsez-dev.txt", 445, 445, 4751),
        ("chat/siarad_davies1_beta.cha", 973, 972, 6274),
        ("chat/talkbank_pho-groupings.cha", 1, 0, 6),
        ("cldf/teanu", 2799, 2799, 15420),
        ("textgrid/acoustic_corpus.TextGrid", 10, 0, 59),
        ("textgrid/gorman_short.TextGrid", 17, 0, 27),
        ("textgrid/mary.TextGrid", 1, 0, 4),
        ("textgrid/mary_longfile.TextGrid", 1, 0, 4),
    ],
)
def test_samples(shared, name, utterances, translated, tokens):
    dataset = read(shared / "formats" / name)
    assert len(dataset.corpus) == utterances
    assert sum(bool(utterance.translation) for utterance in dataset.utterances) == translated
    assert dataset.reference.ends.sum() == tokens
    assert not dataset.reading.problems


@pytest.mark.parametrize(
    ("name", "phones", "tokens", "types"),
    [("tables/mboshi.tsv", 127_816, 30_556, 6633), ("upstream/br-phono.txt", 95_809, 33_399, 1321)],
)
def test_corpora(shared, name, phones, tokens, types):
    dataset = read(shared / "corpora" / name)
    found = words(dataset)
    assert (len(dataset.corpus.phones), len(found), len(set(found))) == (phones, tokens, types)


def test_a_lift_lexicon_matches_its_texts(shared):
    dataset = read(shared / "formats/flextext/apalai.flextext")
    listed = read_word_list(shared / "formats/lift/apalai.lift", dataset.reading.conventions)
    assert tuple("kaikuxi") in listed
    assert "kaikuxi" in words(dataset)
