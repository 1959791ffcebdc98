import errno
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest
from tde.readers.disc_reader import Disc

import lexiseg
from lexiseg import LexisegError

TEXTS = ["Kalu =ka bere.", "Sóno -na kalu", "bere kalu"]
TRANSLATIONS = ["=SUM(A1) <b>dog</b>", "child\x07 and dog", ""]


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def result():
    """Each word is aligned to the first of its translation; kalu is the surest."""
    run = lexiseg.segment(TEXTS, TRANSLATIONS, model="tp", known=TEXTS).run
    confidence = np.array([0.9 if form == "kalu" else 0.4 for form in run.forms], np.float32)
    found = replace(run.segmentation, confidence=confidence, aligned=np.zeros(8, np.int32))
    return lexiseg.Result(replace(run, segmentation=found))


@pytest.mark.parametrize("to", ["eaf", "textgrid", "flextext", "xlsx"])
def test_reading_an_export_gives_back_the_same_words(result, to):
    files = result.export(to, ".")
    assert set(lexiseg.score(result, files).values()) == {1}
    assert lexiseg.segment(TEXTS, model="pauses", known=files).segmented == result.segmented


@pytest.mark.parametrize("to", ["lift", "xlsx"])
def test_an_exported_lexicon_serves_as_a_word_list(result, to):
    corpus = lexiseg.segment(TEXTS, model="tp", word_list=result.export(to, ".")).run.dataset.corpus
    listed = ["".join(corpus.inventory[phone] for phone in word) for word in corpus.word_list]
    assert listed == [entry.form for entry in result.lexicon]


def test_a_spreadsheet_keeps_text_as_text(result):
    workbook = openpyxl.load_workbook(*result.export("xlsx", "words.xlsx"))
    header, first, *rest = workbook["lexicon"].values
    assert header[:4] == ("form", "count", "confidence", "translations")
    assert first[:3] == ("kalu", 3, 0.9)
    assert {"=ka", "-na"} <= {row[0] for row in rest}
    written = result.run.dataset.utterances[0].text
    assert list(workbook["utterances"].values)[1] == (
        "1",
        "Kalu =ka bere",
        TRANSLATIONS[0],
        written,
    )
    assert {cell.data_type for sheet in workbook for row in sheet for cell in row} == {"s", "n"}


def test_a_cell_past_the_limit_is_refused_not_cut():
    with pytest.raises(LexisegError, match="32,767"):
        lexiseg.segment(["ka" * 20_000], model="pauses").export("xlsx", "long.xlsx")


def test_flextext_declares_its_languages_and_marks_glosses_as_guesses(result):
    root = ElementTree.parse(*result.export("flextext", "a.flextext", language="xyz")).getroot()
    declared = {e.get("lang"): e.get("vernacular") for e in root.iterfind("*/languages/language")}
    assert declared == {"xyz": "true", "en": None}
    assert {item.get("lang") for item in root.iter("item")} == declared.keys()
    phrase = root.find("interlinear-text/paragraphs/paragraph/phrases/phrase")
    assert phrase.findtext("item[@type='gls']") == TRANSLATIONS[0]
    assert [w.findtext("item[@type='txt']") for w in phrase.find("words")] == [
        "Kalu",
        "=ka",
        "bere",
    ]
    statuses = {item.get("analysisStatus") for item in root.iterfind(".//word/item[@type='gls']")}
    assert statuses == {"guessByStatisticalAnalysis"}


def test_lift_has_the_surest_entries_under_stable_ids(result):
    every = ElementTree.parse(*result.export("lift", "all.lift")).getroot()
    [entry] = ElementTree.parse(*result.export("lift", "best.lift", min_confidence=0.5)).getroot()
    assert every.get("version") == "0.13"
    assert len({e.get("guid") for e in every}) == len(result.lexicon)
    assert entry.get("guid") == every[0].get("guid")
    assert entry.findtext("lexical-unit/form/text") == "kalu"
    assert entry.findtext("sense/gloss/text") == result.lexicon[0].translations[0][0]
    assert entry.findtext("sense/example/translation/form/text") == TRANSLATIONS[0]


def test_a_class_file_loads_in_the_zerospeech_toolkit():
    rows = [(name, n / 10, phone) for name in ("r1", "r2") for n, phone in enumerate("kaluka")]
    Path("a.ctm").write_text("".join(f"{name} 1 {start} 0.1 {p}\n" for name, start, p in rows))
    result = lexiseg.segment("a.ctm", model="tp", known=["ka lu ka"])
    clusters = Disc(*result.export("zrc", "found.class")).clusters
    assert [[token[:3] for token in tokens] for tokens in clusters.values()] == [
        [("r1", 0, 0.2), ("r1", 0.4, 0.6), ("r2", 0, 0.2), ("r2", 0.4, 0.6)],
        [("r1", 0.2, 0.4), ("r2", 0.2, 0.4)],
    ]
    assert result.export("textgrid", "out") == [Path("out/r1.TextGrid"), Path("out/r2.TextGrid")]


def test_the_parts_of_a_long_recording_keep_its_name():
    starts = [n / 10 + n // 10 for n in range(2000)]
    Path("a.ctm").write_text("".join(f"talk 1 {start:.1f} 0.1 k\n" for start in starts))
    result = lexiseg.segment("a.ctm", model="pauses")
    assert len(result) > 1
    assert {name for name, *_ in Disc(*result.export("zrc", "a.class")).intervals} == {"talk"}


def test_a_recording_name_cannot_lead_out_of_the_folder():
    Path("a.ctm").write_text("../up 1 0.0 0.1 k\n../up 1 0.1 0.1 a\n")
    [file] = lexiseg.segment("a.ctm", model="pauses").export("eaf", "out")
    assert file.resolve().parent == Path("out").resolve()


def test_refusals(result):
    with pytest.raises(LexisegError, match="times of the phones"):
        result.export("zrc", "found.class")
    with pytest.raises(LexisegError, match="Choose from"):
        result.export("docx", "found.docx")
    with pytest.raises(LexisegError, match="no confidence"):
        lexiseg.segment(TEXTS, model="tp").export("lift", "found.lift", min_confidence=0.5)
    assert not list(Path().iterdir())


def test_an_earlier_export_survives_unless_it_is_replaced_whole(result, monkeypatch):
    def full_disk(path, content):
        path.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")

    Path("a.lift").write_text("corrected")
    with pytest.raises(LexisegError, match="--overwrite"):
        result.export("lift", "a.lift")
    monkeypatch.setattr(Path, "write_bytes", full_disk)
    with pytest.raises(LexisegError, match="No space"):
        result.export("lift", "a.lift", overwrite=True)
    assert [path.read_text() for path in Path().iterdir()] == ["corrected"]
