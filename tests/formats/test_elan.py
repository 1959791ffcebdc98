import pytest
from formats.writers import ROWS, elan, elan_document, pairs, refers, texts, tier, timed

from lexiseg.errors import LexisegError


def test_chains_of_reference_tiers_are_joined_by_id(load):
    dataset = load("a.eaf", elan())
    assert pairs(dataset) == ROWS
    second = dataset.utterances[1]
    assert (second.anchor, second.speaker, second.start, second.end) == ("t1", "A", 2.0, 3.5)


def speakers():
    return elan_document(
        tier(
            "tx@A",
            [timed("a2", 4000, 5000, "weni ko"), timed("a1", 0, 2000, "kema ko")],
            None,
            "Ana",
        ),
        tier("tx@B", [timed("b1", 500, 2000, "salu ko")], speaker="Ben"),
        tier("ft@B", [refers("g1", "b1", "two")], "tx@B"),
        tier("ft@A", [refers("f2", "a2", "three")], "tx@A"),
        tier("ftn@A", [refers("n2", "a2", "tiga")], "tx@A"),
    )


def test_several_speakers_in_order_of_time(load):
    expected = [("kema ko", ""), ("salu ko", "two"), ("weni ko", "three")]
    assert pairs(load("a.eaf", speakers())) == expected
    assert pairs(load("a.eaf", speakers(), text="tx", translation="ft")) == expected


def test_choosing_a_speaker_and_a_translation(load):
    dataset = load("a.eaf", speakers(), speaker="ana", translation="ftn")
    assert pairs(dataset) == [("kema ko", ""), ("weni ko", "tiga")]
    with pytest.raises(LexisegError, match=r"'Cy' among 'Ana' \(2\), 'Ben'"):
        load("a.eaf", speakers(), speaker="Cy")


@pytest.mark.parametrize("translated", [True, False])
@pytest.mark.parametrize(
    "words",
    [
        [refers("w3", "r", "salu", "w2"), refers("w1", "r", "kema"), refers("w2", "r", "ko", "w1")],
        [timed("w3", "y", 900, "salu"), timed("w1", 0, "x", "kema"), timed("w2", "x", "y", "ko")],
    ],
)
def test_one_annotation_for_each_word(load, words, translated):
    free = [refers("f", "r", "one")] * translated
    content = elan_document(
        tier("ref", [timed("r", 0, 900, "1")]), tier("tx", words, "ref"), tier("ft", free, "ref")
    )
    dataset = load("a.eaf", content)
    assert pairs(dataset) == [("kema ko salu", "one" * translated)]
    assert dataset.utterances[0].anchor == "w1 w2 w3"


def test_an_independent_translation_tier_is_met_by_time(load):
    content = elan_document(
        tier("Transcription", [timed("a", 0, 1000, "kema ko"), timed("b", 1000, 2000, "salu ko")]),
        tier("Translation", [timed("f", 950, 2100, "two")]),
    )
    assert pairs(load("a.eaf", content)) == [("kema ko", ""), ("salu ko", "two")]


def test_tiers_named_after_people_are_known_by_their_type(load):
    content = elan_document(
        tier("Ana", [timed("a", 0, 1000, "kema ko")], kind="utterance"),
        tier("Ben", [timed("b", 1000, 2000, "salu ko")], kind="utterance"),
        tier("Gestures", [timed("g", 0, 2000, "points up")]),
        tier("Ana2", [refers("f", "a", "one")], "Ana", kind="translation"),
    )
    assert pairs(load("a.eaf", content)) == [("kema ko", "one"), ("salu ko", "")]


def test_tiers_without_a_convention_are_listed(load):
    content = elan_document(
        tier("Alpha", [timed("a", 0, 1000, "kema ko")]), tier("Beta", [timed("b", 0, 900, "one")])
    )
    with pytest.raises(LexisegError, match=r"--text among 'Alpha' \(1\), 'Beta' \(1\)"):
        load("a.eaf", content)
    assert pairs(load("a.eaf", content, text="Alpha", translation="Beta")) == [("kema ko", "one")]


def test_a_broken_link_is_named_with_its_line(load):
    content = elan().replace('ANNOTATION_REF="r2"', 'ANNOTATION_REF="gone"')
    line = content.count("\n", 0, content.index("gone")) + 1
    dataset = load("a.eaf", content)
    assert pairs(dataset) == ROWS[:2] + ROWS[3:]
    assert f"a.eaf, line {line}: t2" in dataset.reading.problems[0]


def test_exported_words_stand_for_the_text(load):
    words = [refers("w1", "a", "ke ma"), refers("w2", "a", "", "w1"), refers("w3", "a", "ko", "w2")]
    content = elan_document(
        tier("Alpha", [timed("a", 0, 1000, "kemako")]),
        tier("Beta", [timed("b", 0, 1000, "other")]),
        tier("lexiseg-words@Alpha", words, "Alpha"),
    )
    assert texts(load("a.eaf", content)) == ["ke ma ko"]
    assert texts(load("a.eaf", content, text="Alpha")) == ["kemako"]


def test_entity_expansion_has_a_limit(load):
    nested = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    content = f'<!DOCTYPE a [<!ENTITY e0 "kema">{nested}]>' + elan().replace("wéni", "&e9;")
    with pytest.raises(LexisegError, match="limit on XML entity expansion"):
        load("a.eaf", content)


def test_external_entities_and_dtds_are_not_fetched(load, save):
    other = save("other.dtd", '<!ENTITY word "secret">').as_uri()
    for doctype in (f'[<!ENTITY word SYSTEM "{other}">]', f'SYSTEM "{other}"'):
        with pytest.raises(LexisegError, match="never fetched"):
            load("a.eaf", f"<!DOCTYPE a {doctype}>" + elan().replace("wéni", "&word;"))
    assert pairs(load("a.eaf", f'<!DOCTYPE a SYSTEM "{other}">' + elan())) == ROWS


def test_a_tier_of_timed_phones_is_split_at_pauses(load):
    starts = {0: "k", 100: "e", 900: "s", 1000: "a"}
    phones = [timed(f"p{start}", start, start + 100, phone) for start, phone in starts.items()]
    assert texts(load("a.eaf", elan_document(tier("phones", phones)))) == ["k e", "s a"]


def test_speakers_whose_tiers_follow_different_habits(load):
    document = elan_document(
        tier("Ana_Transcription", [timed("a1", 0, 2000, "kema ko")], speaker="Ana"),
        tier("Ben-tx", [timed("b1", 3000, 5000, "salu ko")], speaker="Ben"),
        tier("Ben-trad", [refers("g1", "b1", "two")], "Ben-tx"),
    )
    assert pairs(load("a.eaf", document)) == [("kema ko", ""), ("salu ko", "two")]
