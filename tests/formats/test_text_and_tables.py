"""Plain text, CSV, TSV, spreadsheets and CLDF."""

import json
import zipfile

import openpyxl
import pytest
from formats.writers import ROWS, TEXTS, TRANSLATIONS, pairs, table, texts

from lexiseg.errors import LexisegError
from lexiseg.formats import ReadOptions, from_strings, read, rows


def test_blank_lines_shift_nothing(load, save):
    parallel = save("fr.txt", "un\nlost\n\nquatre\n\n\n")
    dataset = load("a.txt", "kema ko\n\nsalu\ntongo\n", translation=parallel)
    assert pairs(dataset) == [("kema ko", "un"), ("salu", ""), ("tongo", "quatre")]
    assert [utterance.id for utterance in dataset.utterances] == ["1", "3", "4"]


def test_parallel_files_of_different_lengths(load, save):
    with pytest.raises(LexisegError, match=r"has 3 lines but .* has 2 lines"):
        load("a.txt", "kema\nsalu\ntongo\n", translation=save("fr.txt", "un\ndeux\n"))
    with pytest.raises(LexisegError, match="2 utterances but 1 translations"):
        from_strings(["kema", "salu"], ["un"])


def test_translations_may_be_absent_or_left_out(load):
    assert not load("a.txt", "\n".join(TEXTS)).corpus.has_translations
    assert pairs(load("a.tsv", table(), no_translations=True)) == [(text, "") for text in TEXTS]


def test_duplicate_ids(load):
    with pytest.raises(LexisegError, match="'u1' is used twice, in lines 3 and 4"):
        load("a.tsv", table().replace("u2", "u1"))


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.txt"])
@pytest.mark.parametrize(
    "content",
    [
        table(delimiter=";"),
        table(delimiter=","),
        "sep=;\n" + table(delimiter=";"),
        "Transcription\nRecorded in May, by the river\n\n" + table(),
        "Stories,,\n,,\n" + table(delimiter=",") + ",,\n,,\n",
        table(header=(" ID ", "Transcription ", "  FREE TRANSLATION")),
        table().replace("\n", "\n\t\t\n"),
        table().replace("\t\n", "\n"),
    ],
)
def test_tables_as_people_save_them(load, name, content):
    dataset = load(name, content)
    assert pairs(dataset) == ROWS
    assert not dataset.reading.problems


def test_a_windows_code_page_is_named_not_guessed(load):
    content = table().encode("cp1252")
    with pytest.raises(LexisegError, match=r"line 2: not UTF-8.*--encoding"):
        load("a.tsv", content)
    assert pairs(load("a.tsv", content, encoding="cp1252")) == ROWS


def test_stray_quotes_in_a_tsv_swallow_no_rows(load):
    dataset = load("a.tsv", 'text\ttranslation\nkema\t"Go\nsalu\tnow"\nweni\t"a" b\n')
    assert pairs(dataset) == [("kema", '"Go'), ("salu", 'now"'), ("weni", '"a" b')]


def test_a_cell_may_hold_a_line_break(load):
    assert texts(load("a.csv", 'text,translation\n"kema\nsalu",x\n')) == ["kema salu"]


def test_a_malformed_row_is_named(load):
    dataset = load("a.csv", "text,translation\nkema,one\nsalu,two, three\nweni,four\n")
    assert texts(dataset) == ["kema", "weni"]
    assert "a.csv, line 3" in dataset.reading.problems[0]
    assert "1 problem" in dataset.reading.summary


def test_conventional_columns_are_chosen_and_named(load):
    dataset = load("a.tsv", "notes\tIPA\ttranscription\tgloss\tFrench\nx\tkɛma\tkema\tN\tenfant\n")
    assert pairs(dataset) == [("kema", "enfant")]
    assert "'transcription'" in dataset.reading.summary
    assert "'French'" in dataset.reading.summary


def test_other_columns_are_listed_with_the_flag(load):
    content = table(header=("id", "Embosi", "Lingala"))
    with pytest.raises(LexisegError, match=r"--text.*'Embosi'.*'Lingala'"):
        load("a.tsv", content)
    assert pairs(load("a.tsv", content, text="embosi", translation="3")) == ROWS
    with pytest.raises(LexisegError, match=r"'Kituba'.*--translation.*'Lingala'"):
        load("a.tsv", content, text="Embosi", translation="Kituba")


def test_a_table_without_a_header_loses_no_row(load):
    content = table().partition("\n")[2]
    with pytest.raises(LexisegError, match="--text"):
        load("a.txt", content)
    assert pairs(load("a.txt", content, text=2, translation=3)) == ROWS


def test_underlying_forms(load):
    dataset = load("a.tsv", "transcription\tunderlying\ng.eh dh.eh.r\tg.eh.t dh.eh.r\n")
    assert dataset.reference.underlying == (("g", "eh", "t"), ("dh", "eh", "r"))
    unequal = load("a.tsv", "transcription\tunderlying\ng.eh dh.eh.r\tg.eh.t\n")
    assert unequal.reference.underlying is None


def test_a_workbook_with_a_title_and_a_sheet_of_notes(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Typed in May"])
    sheet = book.create_sheet("Stories")
    for row in (["Field notes"], [], [None, "ID", "Transcription", "Translation"]):
        sheet.append(row)
    for number, row in enumerate(ROWS, 1):
        sheet.append([None, number, *row])
    book.save(tmp_path / "a.xlsx")
    dataset = read(tmp_path / "a.xlsx")
    assert pairs(dataset) == ROWS
    assert dataset.utterances[0].id == "1"


def test_a_workbook_past_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(rows, "MAX_UNPACKED_BYTES", 1000)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("../sheet.xml", " " * 2000)
    with pytest.raises(LexisegError, match="limit"):
        read(tmp_path / "a.xlsx")
    assert not (tmp_path.parent / "sheet.xml").exists()


def test_cldf_is_read_by_its_metadata(save):
    terms = "http://cldf.clld.org/v1.0/terms.rdf#"
    named = {"id": "id", "Satz": "primaryText", "Deutung": "translatedText"}
    columns = [{"name": name, "propertyUrl": terms + term} for name, term in named.items()]
    examples = {"url": "s.csv", "dc:conformsTo": f"{terms}ExampleTable"}
    metadata = {"tables": [examples | {"tableSchema": {"columns": columns}}]}
    save("cldf/s.csv", table(delimiter=",", header=tuple(named)))
    save("cldf/entries.csv", "ID,Text\n1,other\n")
    folder = save("cldf/Generic-metadata.json", json.dumps(metadata)).parent
    assert pairs(read(folder)) == ROWS
    assert not read(folder, ReadOptions(no_translations=True)).corpus.has_translations


def test_a_folder_of_parallel_files(save):
    for number, (text, translation) in enumerate(zip(TEXTS, TRANSLATIONS, strict=True)):
        folder = save(f"xx/u{number}.xx.txt", text).parent
        other = save(f"yy/u{number}.yy.txt", translation).parent
    assert pairs(read(folder, ReadOptions(translation=other))) == ROWS


def test_an_empty_transcription_column_is_not_replaced_by_another(load):
    with pytest.raises(LexisegError, match=r"'transcription' \(0\)"):
        load("a.csv", "transcription,village\n,Boundji\n")


@pytest.mark.parametrize("ids", [("utt001", "utt002"), ("ana_1", "ana_2"), ("1.", "2.")])
def test_lines_that_begin_with_ids(load, save, ids):
    parallel = save("text", f"{ids[1]} two\n{ids[0]} one\n")
    dataset = load("a.txt", f"{ids[0]} k e m a\n{ids[1]} s a\n", translation=parallel)
    assert pairs(dataset) == [("k e m a", "one"), ("s a", "two")]
    assert dataset.utterances[1].id == ids[1]


def test_tone_digits_are_no_ids(load):
    assert texts(load("a.txt", "ma214 ko55 la214\nni214 ha214\n"))[1] == "ni214 ha214"


def test_line_numbers_and_speakers_are_not_text(load):
    dataset = load("a.txt", "1 Ana: kema ko\n2 Ben: salu\n3 Ana: tongo\n4 Ben: weni\n")
    assert texts(dataset) == ["kema ko", "salu", "tongo", "weni"]
    assert [utterance.speaker for utterance in dataset.utterances] == ["Ana", "Ben"] * 2
    assert texts(load("long.txt", "ka: mi\nka: lu\n")) == ["ka: mi", "ka: lu"]
    assert texts(load("units.txt", "1 17 3\n2 17 9\n")) == ["1 17 3", "2 17 9"]


@pytest.mark.parametrize(
    ("row", "text", "translation"),
    [("{} ||| {}\n", 1, 2), ("tx\tAna\t00:01.0\t{}\t{}\n", 4, 5)],
)
def test_columns_without_a_header_are_not_guessed(load, row, text, translation):
    content = "".join(row.format(*pair) for pair in ROWS)
    with pytest.raises(LexisegError, match="by name or number"):
        load("a.txt", content)
    assert pairs(load("a.txt", content, text=text, translation=translation)) == ROWS


@pytest.mark.parametrize("header", ["#,Mboshi,French", "File,Mboshi,French", "id,text,text_fr"])
def test_columns_named_by_their_language(load, header):
    assert pairs(load("a.csv", f"{header}\n1,kema ko,un\n")) == [("kema ko", "un")]


def test_what_a_spreadsheet_took_for_a_formula_is_named(load):
    dataset = load("a.csv", "text,translation\n#NAME?,and\nkema,dog\n")
    assert pairs(dataset) == [("kema", "dog")]
    assert "line 2: #NAME?" in dataset.reading.problems[0]


def test_a_translation_given_as_an_input_is_refused(save):
    paths = [save("story.txt", "kema\nsalu\n"), save("french.txt", "un\ndeux\n")]
    with pytest.raises(LexisegError, match=r"french\.txt looks like a translation"):
        read(paths)
    assert len(read(paths, ReadOptions(format="text")).corpus) == 4


def test_the_summary_counts_rows_without_text(load):
    dataset = load("a.csv", "text,translation\n,and\nkema,dog\n")
    assert "1 utterance with no phones left out" in dataset.reading.summary
