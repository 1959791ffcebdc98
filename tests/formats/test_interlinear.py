"""FLEx, Pangloss, Toolbox and CHAT."""

import pytest
from formats.writers import flex_document, flex_words, item, pairs, texts, words

from lexiseg.errors import LexisegError


def test_flex_without_words_or_translations(load):
    content = flex_document(item("txt", "xx", "kemako"), item("txt", "xx", "salu"))
    assert pairs(load("a.flextext", content)) == [("kemako", ""), ("salu", "")]


def test_flex_words_divide_the_phrase_only_if_they_cover_it(load):
    whole = item("txt", "xx", "Kemakosalu")
    content = flex_document(whole + flex_words("kema ko salu"), whole + flex_words("kema"))
    assert texts(load("a.flextext", content)) == ["kema ko salu", "Kemakosalu"]


def test_flex_punctuation_morphemes_and_phrases_called_words(load):
    morphs = f"<morphemes><morph>{item('txt', 'xx', 'sa-')}</morph><morph>{item('txt', 'xx', 'lu')}"
    parts = [item("punct", "en", "«"), item("txt", "xx", "kema"), item("punct", "xx", ",")]
    listed = "".join(f"<word>{part}</word>" for part in (*parts, f"{morphs}</morph></morphemes>"))
    content = flex_document(f"<words>{listed}</words>").replace("phrase>", "word>")
    assert texts(load("a.flextext", content)) == ["«kema, sa-lu"]


def test_flex_with_two_translations(load):
    both = flex_words("kema ko") + item("gls", "en", "one") + item("gls", "fr", "un")
    content = flex_document(both, both, flex_words("salu") + item("gls", "fr", "deux"))
    assert [t for _, t in pairs(load("a.flextext", content, translation="en"))] == [
        "one",
        "one",
        "",
    ]
    dataset = load("a.flextext", content)
    assert [t for _, t in pairs(dataset)] == ["un", "un", "deux"]
    assert "--translation can choose: 'en' (2)" in dataset.reading.details
    with pytest.raises(LexisegError, match=r"'de'.*'en' \(2\), 'fr' \(3\)"):
        load("a.flextext", content, translation="de")


def test_flex_with_wrong_language_codes(load):
    content = flex_document(
        flex_words("kema ko", "en") + item("gls", "en", "one"),
        flex_words("salu ko", "qaa") + item("gls", "en-GB", "two"),
    )
    assert pairs(load("a.flextext", content)) == [("kema ko", "one"), ("salu ko", "two")]


def test_pangloss_with_a_namespace_two_forms_and_only_morphemes(load):
    content = """<TEXT xmlns="urn:x"><S id="s1" who="N"><AUDIO start="1.5" end="2"/>
    <FORM kindOf="phono">kɛma <FOREIGN>ko</FOREIGN>
      salu</FORM><FORM kindOf="ortho">kema ko salu</FORM><TRANSL xml:lang="fr">un</TRANSL></S>
    <S id="s2"><W><M><FORM kindOf="phono">we</FORM><TRANSL>GO</TRANSL></M>
      <M><FORM kindOf="phono">ni</FORM></M></W><W><FORM kindOf="phono">ko</FORM></W></S></TEXT>"""
    dataset = load("a.xml", content)
    assert pairs(dataset) == [("kɛma ko salu", "un"), ("weni ko", "")]
    assert (dataset.utterances[0].speaker, dataset.utterances[0].start) == ("N", 1.5)
    assert texts(load("a.xml", content, text="ortho")) == ["kema ko salu"]


def test_toolbox_records_wrap(load):
    content = r"""\_sh v3.0 400 Text
\id story
\ref 1
\ELANBegin 00:01:02.500
\tx kema   ko
\ge child the

\tx salu
\ge fish
\ft The child,
and the fish.
\ref 2
\tx weni
\ref 3
\ft Lost.
"""
    dataset = load("a.txt", content)
    assert pairs(dataset) == [("kema ko salu", "The child, and the fish."), ("weni", "")]
    assert dataset.utterances[0].start == 62.5
    assert "line 14" in dataset.reading.problems[0]


@pytest.mark.parametrize(
    "content",
    [
        "\\t kema ko\n\\g child the\n\n\\t salu\n\\l two\n",
        "\\id story\n\\nr 1\n\\tx kema\n\\tx ko\n\\nr 2\n\\ft two\n\\tx salu\n",
        "\\lx kema\n\\xv kema ko\n\\xv salu\n\\xe two\n\\lx weni\n",
    ],
)
def test_other_backslash_text(load, content):
    assert pairs(load("a.txt", content)) == [("kema ko", ""), ("salu", "two")]


def test_toolbox_references_that_repeat_are_told_apart(load):
    dataset = load("a.txt", "\\ref 1\n\\tx kema\n\\ref 1\n\\tx salu\n")
    assert [utterance.id for utterance in dataset.utterances] == ["1", "1_2"]


CHAT = """@UTF8
@Begin
@Comment:\ta header
\tthat runs on
*MOT:\t<kema ko> [//] &-um (sa)lu@s:eng (.) 0ni xxx
\twe:ni [= points] +... \x15100_2500\x15
%eng:\tthe fish
\tgoes
*CHI:\t&=cries xxx .
*CHI:\ttongo ?
%pho:\tˈtɔ.ŋɔ
@End
"""


def test_chat_keeps_only_what_was_said(load):
    dataset = load("a.cha", CHAT)
    assert pairs(dataset) == [("kema ko salu weni", "the fish goes"), ("tongo", "")]
    assert (dataset.utterances[0].start, dataset.utterances[0].end) == (0.1, 2.5)
    assert not dataset.reading.problems


def test_chat_by_speaker_and_tier(load):
    assert words(load("a.cha", CHAT, speaker="MOT")) == ["kema", "ko", "salu", "weni"]
    assert texts(load("a.cha", CHAT, text="pho")) == ["ˈtɔŋɔ"]


def test_a_broken_chat_line_gives_its_translation_to_nobody(load):
    dataset = load("a.cha", "@Begin\n*MOT:\tkema ko .\n*CHI salu .\n%eng:\ttwo\n")
    assert pairs(dataset) == [("kema ko", "")]
    assert "line 3" in dataset.reading.problems[0]
