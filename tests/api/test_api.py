import unicodedata

import numpy as np
import pytest

import lexiseg
from lexiseg import LexisegError

TEXTS = ["Kalu mitʰa.", "Sóno bere, kalu bere!", "Na sóno mitʰa."]
FORMS = ["kalu mitʰa", "sóno bere kalu bere", "na sóno mitʰa"]


def test_blank_strings_keep_their_place():
    result = lexiseg.segment(["kalu", "", "...", None, "bere"], list("abcde"), model="pauses")
    assert result.segmented == ["kalu", "", "", "", "bere"]
    assert [u.translation for u in result.run.dataset.utterances] == ["a", "e"]


@pytest.mark.parametrize("given", [str, lambda p: p, lambda p: [p], lambda p: [str(p)]])
def test_paths_in_any_form(tmp_path, given):
    (tmp_path / "a.txt").write_text("kalu\nbere\n")
    assert lexiseg.segment(given(tmp_path / "a.txt"), model="pauses").words == [["kalu"], ["bere"]]


def test_options_go_to_the_reader_and_settings_to_the_model():
    result = lexiseg.segment(FORMS, model="tp", spaces="pauses", dependency="backward")
    assert result.run.config["arch"]["dependency"] == "backward"
    assert result.run.dataset.reference is None
    with pytest.raises(LexisegError, match=r"no setting 'dependancy'.*dependency"):
        lexiseg.segment(FORMS, model="tp", dependancy="backward")


@pytest.mark.parametrize("source", [[], [""], [1, 2], "no-such-file.txt"])
def test_bad_input_is_one_kind_of_error(source):
    with pytest.raises(LexisegError):
        lexiseg.segment(source, model="tp")


def test_new_text_is_read_as_the_training_text_was():
    trained = lexiseg.segment(["ngamba", "mbanga"], model="tp", digraphs=["ng", "mb"])
    assert len(trained.apply(["anga"]).run.dataset.corpus.phones) == 3


def test_joined_output_serves_as_known_for_separated_phones():
    texts = ["DH AH0 K AE1 T", "DH AH0 D AO1 G"]
    result = lexiseg.segment(texts, model="pauses", known=["DHAH0 KAE1T"], word_list=["DAO1G"])
    assert result.segmented == ["DHAH0 KAE1T", "DHAH0DAO1G"]
    assert [len(word) for word in result.run.dataset.corpus.word_list] == [3]


def test_notebook_views_are_short_and_escape_text():
    translations = ["<script>alert(1)</script>"] * 300
    dataset = lexiseg.read(FORMS * 100, translations)
    for shown in (dataset, lexiseg.segment(dataset, model="tp")):
        assert "300 utterances" in repr(shown) and len(repr(shown)) < 300
        assert "&lt;script&gt;" in shown._repr_html_() and "<script" not in shown._repr_html_()


def test_scores_of_a_worked_example():
    scores = lexiseg.score(["a bc de", "fgh"], ["a b c de", "f gh"])
    assert (scores["token_precision"], scores["token_recall"]) == (2 / 4, 2 / 6)
    assert (scores["boundary_noedge_precision"], scores["boundary_noedge_recall"]) == (1, 2 / 4)
    assert scores["boundary_all_recall"] == 6 / 8


def test_scores_take_capitals_and_cuts_inside_a_phone_literally():
    assert lexiseg.score(["Da da"], ["D a da"])["type_precision"] == 1 / 2
    assert lexiseg.score(["t ʰa"], ["tʰ a"])["token_fscore"] == 0


@pytest.mark.parametrize(
    "gold",
    [
        TEXTS,
        [unicodedata.normalize("NFD", text) for text in FORMS],
        [" ;eword ".join(map(" ".join, text.split())) + " ;eword" for text in FORMS],
    ],
)
def test_gold_as_people_keep_it(gold):
    assert set(lexiseg.score(FORMS, gold).values()) == {1}


def test_score_agrees_with_the_run():
    result = lexiseg.segment(TEXTS, model="tp")
    assert 0 < result.metrics["boundary_noedge_fscore"] < 1
    assert lexiseg.score(result, TEXTS).items() <= result.metrics.items()


def test_different_texts_are_named():
    with pytest.raises(LexisegError, match=r"utterance 2 reads 'bera'.*'bere'"):
        lexiseg.score(["ka lu", "be ra"], ["kalu", "be re"])
    with pytest.raises(LexisegError, match="1 utterances and the gold 2"):
        lexiseg.score(["ka lu"], ["kalu", "be re"])


def test_a_mistyped_file_name_is_not_segmented_as_text(tmp_path):
    (tmp_path / "a.txt").write_text("kalu\n")
    with pytest.raises(LexisegError, match=r"no file or folder .*typo"):
        lexiseg.read([str(tmp_path / "a.txt"), str(tmp_path / "typo")])
    with pytest.raises(LexisegError, match=r"no file or folder typo\.eaf"):
        lexiseg.read(["typo.eaf"])
    assert lexiseg.segment([str(tmp_path)], model="pauses").segmented == ["kalu"]
    assert lexiseg.segment([".", "kalu"], model="pauses").segmented == ["", "kalu"]


@pytest.mark.parametrize("source", [None, {"first": "kalu"}])
def test_only_lists_are_utterances(source):
    with pytest.raises(LexisegError, match="a list of strings or one column"):
        lexiseg.read(source)


def test_seeds_homes_and_empty_guidance(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    result = lexiseg.segment(FORMS, model="pauses", seed=np.int64(3), known=[], word_list=[])
    assert result.save("~/run") == tmp_path / "run"
    assert lexiseg.load("~/run").run.config["seed"] == 3
    with pytest.raises(LexisegError, match="no option 'lang'"):
        result.export("lift", "~/a.lift", lang="fr")
    with pytest.raises(LexisegError, match="The seed must be"):
        lexiseg.segment(FORMS, seed=-1)


def test_known_sentences_that_cannot_be_kept_are_named(tmp_path, caplog):
    known = tmp_path / "known.csv"
    known.write_text("id,text\ns1,an ga\ns2,ka, lu\n")
    lexiseg.segment(["anga", "kalu"], model="pauses", digraphs="ng", known=known)
    assert "s1: 'n g' is one phone" in caplog.text
    assert "known.csv, line 3" in caplog.text
    result = lexiseg.segment(["an-ga"], model="pauses", digraphs="ng", known=["an- ga"])
    assert result.segmented == ["an ga"]


def test_a_column_of_words_beside_the_unspaced_text(tmp_path):
    table = tmp_path / "a.csv"
    table.write_text("transcription,segmented\nkalumita,kalu mita\n")
    assert lexiseg.segment(["kalumita"], model="pauses", known=table).segmented == ["kalu mita"]
    assert lexiseg.score(["kalu mita"], table)["token_fscore"] == 1
    # The words are a reference, so they never reach the model as pauses.
    assert lexiseg.segment(table, model="pauses", spaces="pauses").segmented == ["kalumita"]


def test_unspaced_known_sentences_are_named(caplog):
    lexiseg.segment(["kalumitasonobere"], model="pauses", known=["kalumitasonobere"])
    assert "has no spaces" in caplog.text


def test_an_export_in_the_input_folder_is_not_more_text(tmp_path):
    rows = "".join(f"ka{'lu' * n}\n" for n in range(30))
    (tmp_path / "a.csv").write_text(f"text\n{rows}")
    lexiseg.segment(tmp_path, model="pauses").export("flextext", tmp_path / "found.flextext")
    with pytest.raises(LexisegError, match="hold the same text"):
        lexiseg.read(tmp_path)
