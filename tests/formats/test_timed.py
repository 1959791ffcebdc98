"""TextGrids and timed labels."""

import re

import numpy as np
import pytest
from formats.writers import ROWS, pairs, phones, spans, textgrid, textgrid_document, texts, words

from lexiseg.corpus import BOUNDARY
from lexiseg.errors import LexisegError
from lexiseg.formats import ReadOptions, read

PHONES = spans("_ k e m a sp k o _ _ _ s a _")
WORDS = [(0.1, 0.3, "ke"), (0.3, 0.5, "ma"), (0.6, 0.8, "ko"), (1.1, 1.3, "sa")]


def lines(intervals, form="{} {} {}"):
    return "".join(form.format(a, b, label or "SIL") + "\n" for a, b, label in intervals)


@pytest.mark.parametrize(
    "dialect",
    [
        lambda text: re.sub(r" (\[\d+\]):", r"\1", text),
        lambda text: re.sub(r"(?m)^(?!File|Object).* = |^.*:\n|tiers\? ", "", text),
        lambda text: text.replace(" = ", "=").replace("item []:", "! 3 tiers, once"),
    ],
    ids=["ELAN's", "short", "terse"],
)
def test_dialects(load, dialect):
    assert pairs(load("a.TextGrid", dialect(textgrid()))) == ROWS


def test_the_chronological_form(load):
    content = """"Praat chronological TextGrid text file"
0 2   ! Time domain.
2   ! Number of tiers.
"IntervalTier" "text" 0 2
"TextTier" "bell" 0 2
1 0 1 "kema ko"
2 0.5 "ding"
1 1 2 "salu ko"
"""
    assert texts(load("a.txt", content)) == ["kema ko", "salu ko"]


def test_quotes_line_breaks_and_brackets_in_labels(load):
    labels = [(0, 2, 'kema\n"salu" item [2]: ! 3'), (2, 4, "[kemako]"), (4, 6, "[weni]")]
    dataset = load("a.TextGrid", textgrid_document({"text": labels}))
    assert texts(dataset) == ['kema "salu" item [2]: ! 3', "[kemako]", "[weni]"]


def test_a_file_that_is_cut_short_is_refused(load):
    with pytest.raises(LexisegError, match=r"line \d+: .* the end of the file"):
        load("a.TextGrid", textgrid()[:-80])


def test_a_recording_is_split_at_pauses(load):
    dataset = load("a.TextGrid", textgrid_document({"words": WORDS, "phones": PHONES}, 1.4))
    assert texts(dataset) == ["k e m a k o", "s a"]
    assert words(dataset) == ["ke", "ma", "ko", "sa"]
    assert [utterance.anchor for utterance in dataset.utterances] == ["1:1:8", "1:11:13"]
    assert np.flatnonzero(dataset.corpus.hints == BOUNDARY).tolist() == [3, 5, 7]
    assert dataset.times[4].tolist() == [0.6, 0.7]
    assert dataset.silences.times.tolist() == [[0, 0.1], [0.5, 0.6], [0.8, 1.1], [1.3, 1.4]]
    assert dataset.reference.timed.labels == ("", "ke", "ma", "", "ko", "", "sa", "")


def test_translations_decide_where_utterances_end(load):
    free = [(0, 0.3, "one"), (0.3, 1.4, "two")]
    dataset = load("a.TextGrid", textgrid_document({"phones": PHONES, "translation": free}))
    assert pairs(dataset) == [("k e", "one"), ("m a k o s a", "two")]


def test_a_tier_of_words_alone(load):
    content = textgrid_document({"words": spans("kema pau _ salu", step=0.3)})
    assert texts(load("a.TextGrid", content)) == ["kema pau", "salu"]


def test_an_aligners_speakers(load):
    tiers = {
        "Ana - words": WORDS,
        "Ana - phones": PHONES,
        "Ben - words": [(0.2, 0.4, "tu")],
        "Ben - phones": spans("t u", 0.2),
    }
    dataset = load("a.TextGrid", textgrid_document(tiers))
    assert [utterance.speaker for utterance in dataset.utterances] == ["Ana", "Ben", "Ana"]
    assert words(dataset) == ["ke", "ma", "ko", "tu", "sa"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("r.txt", lines(PHONES)),
        ("r.tsv", lines(PHONES[::-1], "{}\t{}\t{}")),
        ("r.csv", "start,end,label\n" + lines(PHONES, "{},{},{}")),
        ("r.txt", lines(PHONES).replace(".", ",")),
        ("all.phn", lines(PHONES, "r {} {} {}")),
        ("r.lab", lines((round(a * 1e7), round(b * 1e7), c) for a, b, c in PHONES)),
        ("r.phn", lines((round(a * 16000), round(b * 16000), c) for a, b, c in PHONES)),
        ("all.ctm", ";; by hand\n" + lines(PHONES, "r 1 {0} 0.1 {2}_I 0.9")),
    ],
)
def test_timed_labels(load, name, content):
    dataset = load(name, content)
    assert phones(dataset) == list("kemakosa")
    assert [(u.id, u.start, u.end) for u in dataset.utterances] == [("r", 0.1, 1.3)]
    assert np.flatnonzero(dataset.corpus.hints == BOUNDARY).tolist() == [3, 5, 7]


def test_lines_of_unit_numbers_are_not_times(load):
    assert load("a.txt", "3 17 5\n4 90 17\n3 5 5\n").corpus.lengths.tolist() == [3, 3, 3]
    assert load("a.txt", "3 17 5 9 2\n20 90 17 4 4\n").corpus.lengths.tolist() == [5, 5]


def test_a_long_recording_of_labels_is_split(load):
    assert texts(load("r.txt", lines(spans("k e m a _ _ " * 200)))) == ["k e m a"] * 200


def test_more_silence_labels(load):
    assert phones(load("r.txt", lines(spans("u1 u0 u2 <unk> u1")), silence="u0")) == [
        "u1",
        "u2",
        "u1",
    ]


def test_words_beside_phones_are_the_reference(save):
    save("r/a.wrd", lines(WORDS))
    assert words(read(save("r/a.phn", lines(PHONES)).parent)) == ["ke", "ma", "ko", "sa"]


def test_units_that_ignore_word_edges_are_scored_by_time_alone(load, save):
    dataset = load("u.txt", lines(spans("1 2 3 4 5", step=0.27)), reference=save("w", lines(WORDS)))
    assert dataset.reference.ends is None
    assert "ma" in dataset.reference.timed.labels


@pytest.mark.parametrize("translations", ["b two\na one\n", "one\ntwo\n"])
def test_recordings_meet_their_translations(load, save, translations):
    content = "a 1 0.0 0.1 k\nb 1 0.0 0.1 s\na 1 0.1 0.1 o\n"
    dataset = load("all.ctm", content, translation=save("text", translations))
    assert pairs(dataset) == [("k o", "one"), ("s", "two")]


def test_a_malformed_label_is_named(load):
    dataset = load("r.phn", "0.0 0.1 k\n0.1 0.2 a\n0.2 oops\n0.5 0.4 m\n0.5 0.6 o\n")
    assert phones(dataset) == ["k", "a", "o"]
    assert [re.search(r"line \d", p)[0] for p in dataset.reading.problems] == ["line 3", "line 4"]


def test_timed_phones_do_not_mix_with_writing(save):
    with pytest.raises(LexisegError, match="read them apart"):
        read([save("a.phn", lines(PHONES)), save("b.txt", "kema ko")], ReadOptions())


def test_speakers_who_are_told_apart_only_by_their_times(load):
    tiers = {
        "A-transcription": [(0, 2, "kema ko")],
        "A-ft": [(0, 2, "one")],
        "B-tx": [(3, 5, "salu ko")],
        "B-ft": [(3, 5, "two")],
        "B-ipa": [(3, 5, "salu kɔ")],
    }
    dataset = load("a.TextGrid", textgrid_document(tiers))
    assert pairs(dataset) == [("kema ko", "one"), ("salu ko", "two")]
