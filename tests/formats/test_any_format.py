"""What holds for every format: the same corpus, folders, and faults."""

import unicodedata

import openpyxl
import pytest
from formats.writers import ROWS, WRITERS, elan, pairs, seen_by_model, table, texts, words
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import lexiseg
from lexiseg.errors import LexisegError
from lexiseg.formats import ReadOptions, from_strings, read

SAVES = {
    "plain": str.encode,
    "BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 big-endian": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "NFD": lambda text: unicodedata.normalize("NFD", text).encode(),
}
reusing_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.mark.parametrize("saved", SAVES)
@pytest.mark.parametrize("name", WRITERS)
def test_the_model_sees_the_same_however_it_is_saved(load, name, saved):
    dataset = load(name, SAVES[saved](WRITERS[name]()))
    expected = from_strings(*zip(*ROWS, strict=True))
    assert seen_by_model(dataset) == seen_by_model(expected)
    assert words(dataset) == words(expected)


def test_the_segmentation_is_the_same(save, tmp_path):
    book = openpyxl.Workbook()
    for row in [("Transcription", "Translation"), *ROWS]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    unspaced = table([(text.replace(" ", ""), translation) for text, translation in ROWS])
    paths = [save(name, write()) for name, write in WRITERS.items()]
    paths += [tmp_path / "a.xlsx", save("unspaced.tsv", unspaced)]
    runs = [lexiseg.segment(read(path), model="proportional") for path in paths]
    assert len({tuple(run.run.segmentation.ends) for run in runs}) == 1
    assert runs[0].run.segmentation.ends.sum() > len(ROWS)


WORD = st.text("abkéŋɔ", min_size=3, max_size=6)
FREE = st.text("ab é<&\"';,\\=", max_size=12).map(lambda text: " ".join(text.split()))


@reusing_files
@given(st.lists(st.tuples(st.lists(WORD, min_size=2, max_size=4).map(" ".join), FREE), min_size=1))
def test_any_corpus_survives_every_format(load, rows):
    for name, write in WRITERS.items():
        assert pairs(load(name, write(rows), spaces="words")) == rows, name


@reusing_files
@given(st.floats(0, 1), st.integers(0, 40), st.sampled_from([b"", b'"', b"\n", b"<", b"\0", b"1"]))
def test_a_damaged_file_is_read_or_refused_in_one_line(load, place, length, patch):
    for name, write in WRITERS.items():
        data = write().encode()
        start = int(place * len(data))
        try:
            assert len(load(name, data[:start] + patch + data[start + length :]).corpus)
        except LexisegError as error:
            assert name in str(error) and "\n" not in str(error)


@pytest.mark.parametrize("content", [b"", b" \n\n", bytes(range(256)) * 4, b"%PDF-1.4\n1 0 obj"])
@pytest.mark.parametrize("suffix", ["txt", "csv", "xlsx", "eaf", "TextGrid", "cha", "ctm", "json"])
def test_empty_and_binary_files(load, suffix, content):
    with pytest.raises(LexisegError, match=rf"^[^\n]*a\.{suffix}[^\n]*$"):
        load(f"a.{suffix}", content)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.eaf", table(), "XML"),
        ("a.eaf", "<TEXT/>", "not an ELAN file"),
        ("a.TextGrid", elan(), "not a TextGrid"),
        ("a.xml", "<catalog>kema</catalog>", "no format"),
        ("a.lift", "<lift/>", "--word-list"),
    ],
)
def test_the_wrong_format(load, name, content, cause):
    with pytest.raises(LexisegError, match=cause):
        load(name, content)


def test_the_format_can_be_named(load):
    assert pairs(load("a.cha", table(), format="tsv")) == ROWS
    with pytest.raises(LexisegError, match="--format is one of"):
        load("a.txt", "kema", format="word")


def test_an_utterance_too_large_to_align_is_refused():
    with pytest.raises(LexisegError, match=r"limit of 50,000,000.*--no-translations"):
        from_strings(["ba", "kalu" * 5000], ["so", "word " * 3000])


def test_missing_input(tmp_path):
    with pytest.raises(LexisegError, match="no file or folder"):
        read(tmp_path / "gone.eaf")
    with pytest.raises(LexisegError, match="no file to read"):
        read(tmp_path)


def test_a_folder_with_stray_files(save):
    save("in/day10.eaf", elan(ROWS[3:]))
    save("in/day2.eaf", elan(ROWS[:3]))
    save("in/day2.TextGrid", WRITERS["a.TextGrid"]())
    for name in ("day2.wav", "day2.pfsx", "day2.eaf.001", "._day2.eaf", "notes.txt", "~$a.xlsx"):
        folder = save(f"in/{name}", "stray").parent
    for name in ("segmented.txt", "config.yaml", "words.tsv"):
        save(f"in/found/{name}", table())
    dataset = read(folder)
    assert pairs(dataset) == ROWS
    assert dataset.utterances[0].source == str(folder / "day2.eaf")
    assert not dataset.reading.problems
    assert "notes.txt" in dataset.reading.details[-1]


def test_an_export_inside_the_input_folder_is_not_read_as_more_text(save, tmp_path):
    folder = save("in/a.eaf", elan()).parent
    lexiseg.segment(folder, model="pauses").export("eaf", folder / "with-words")
    with pytest.raises(LexisegError, match=r"a\.eaf is an export of .*a\.eaf"):
        read(folder)
    assert len(read(folder / "with-words").utterances) == len(ROWS)


def test_one_malformed_file_among_many_is_named(save):
    save("in/a.eaf", elan())
    dataset = read(save("in/b.eaf", "<ANNOTATION_DOCUMENT>\n<TIER>\n</X>").parent)
    assert pairs(dataset) == ROWS
    assert "b.eaf, line 3" in dataset.reading.problems[0]


def test_ids_stay_distinct_across_files(save):
    dataset = read([save("a.txt", "kema"), save("b.txt", "salu")])
    assert [utterance.id for utterance in dataset.utterances] == ["a_1", "b_1"]


@pytest.mark.parametrize("names", [("story.txt", "translation.txt"), ("story.mb", "story.fr")])
def test_a_translation_in_the_folder_is_not_taken_for_text(save, names):
    folder = save(f"in/{names[0]}", "kema").parent
    translation = save(f"in/{names[1]}", "child")
    with pytest.raises(LexisegError, match="--translation"):
        read(folder)
    assert texts(read(folder, ReadOptions(translation=translation))) == ["kema"]


def test_plain_text_beside_other_formats_is_not_dropped_silently(save):
    save("in/a.eaf", elan())
    other = save("in/b.txt", "kema ko")
    assert "b.txt" in read(other.parent).reading.problems[0]
    both = read([other.parent, other])
    assert (len(both.corpus), both.reading.problems) == (len(ROWS) + 1, ())


def test_metadata_beside_plain_text_is_no_corpus(save):
    save("in/metadata.csv", "id,village\n1,Boundji\n")
    assert texts(read(save("in/story.txt", "kema ko").parent)) == ["kema ko"]
