"""More text in the conventions of a first: known sentences, word lists and new input."""

import json

import pytest
from formats.writers import elan_document, phones, tier, timed, words

from lexiseg.errors import LexisegError
from lexiseg.formats import (
    ReadOptions,
    from_strings,
    known_from_strings,
    read_known,
    read_word_list,
)


def cut(*texts, **options):
    return from_strings(texts, options=ReadOptions(**options))


@pytest.mark.parametrize(
    ("main", "corrected", "expected"),
    [
        (cut("a h ah t hh th", spaces="phones"), "ah aht hhth", "a h ah t hh th"),
        (cut("a.h ah.t.hh.th"), "ah aht hhth", "a h ah t hh th"),
        (cut("a.h ah.t.hh.th"), "a.h ah.t hh.th", "a h ah t hh th"),
        (cut("a h ah t hh th", spaces="phones"), "a h | ah t | hh th", "a h ah t hh th"),
        (cut("t hh th", spaces="phones"), "thh th z", "t hh th z"),
        (cut("Ngambaka.", digraphs="ng,mb"), "Nga mba, ka", "ng a mb a k a"),
        (cut("lUkD*z6wIThIz"), "Luk D* z,", "L u k D * z ,"),
    ],
)
def test_known_text_gets_the_phones_of_the_input(save, main, corrected, expected):
    for known in (
        known_from_strings([corrected], main),
        read_known(save("k.txt", corrected), main),
    ):
        assert phones(known) == expected.split()
        assert len(words(known)) == 3


def test_a_known_line_without_spaces_is_one_word():
    assert words(known_from_strings(["kema", "ko"], cut("kemako"))) == ["kema", "ko"]


@pytest.mark.parametrize("new", ["K AE1 T Z", "KAE1TZ", "KAE1 TZ"])
def test_new_text_with_or_without_its_separators(new):
    stored = json.loads(json.dumps(cut("DH AH0 K AE1 T").reading.conventions))
    assert phones(cut(new, conventions=stored)) == ["K", "AE1", "T", "Z"]


def test_new_text_may_have_marks_that_the_first_lacked():
    assert phones(cut("Tʰa", conventions=cut("kema").reading.conventions)) == ["tʰ", "a"]


def test_a_chosen_tier_is_chosen_again(load):
    content = elan_document(
        tier("Alpha", [timed("a", 0, 900, "one")]), tier("Beta", [timed("b", 0, 900, "ke ma")])
    )
    conventions = load("a.eaf", content, text="Beta").reading.conventions
    assert words(load("b.eaf", content, conventions=conventions)) == ["ke", "ma"]


def lift_entry(form, kind="stem", attributes=""):
    return (
        f'<entry {attributes}><lexical-unit><form lang="xx"><text>{form}</text></form>'
        f'</lexical-unit><trait name="morph-type" value="{kind}"/>'
        '<sense><gloss lang="en"><text>gloss</text></gloss></sense></entry>'
    )


LIFT = lift_entry("Nga") + lift_entry("ni", "suffix") + lift_entry("ko <span>sa</span>", "phrase")
LIFT += lift_entry("tu", attributes='dateDeleted="2020-01-01"')


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("w.txt", "Nga\n\nko\nsa\nko\n"),
        ("w.txt", "nga\t12\nko sa\t3\n"),
        ("w.csv", "count;Form\n3;nga\n2;ko\n1;sa\n"),
        ("w.txt", "\\_sh v3.0\n\\lx nga\n\\ge child\n\\lx ko\n\\va sa\n"),
        ("w.lift", f"<lift>{LIFT}</lift>"),
    ],
)
def test_word_lists(save, name, content):
    conventions = cut("ngako", digraphs="ng").reading.conventions
    assert read_word_list(save(name, content), conventions) == [("ng", "a"), ("k", "o"), ("s", "a")]


@pytest.mark.parametrize("content", ["DH AH0\nK AE1 T\n", "DHAH0\nKAE1T\n"])
def test_a_word_list_of_separated_phones(save, content):
    conventions = cut("DH AH0 K AE1 T").reading.conventions
    assert read_word_list(save("w.txt", content), conventions) == [("DH", "AH0"), ("K", "AE1", "T")]


def test_new_text_cannot_be_cut_into_other_phones():
    conventions = cut("ngamba", digraphs="ng").reading.conventions
    assert phones(cut("nga", digraphs="ng", conventions=conventions)) == ["ng", "a"]
    with pytest.raises(LexisegError, match="--digraphs"):
        cut("mba", digraphs="mb", conventions=conventions)
