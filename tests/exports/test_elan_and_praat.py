from collections import Counter
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pympi
import pytest
from praatio import textgrid

import lexiseg
from lexiseg import LexisegError

SENTENCES = [
    ("Ana", "Kalumitʰa, sónobere.", 'The "dog" <sleeps> & runs', "Kalu mitʰa sóno bere"),
    ("Ben", "Nasónobere!", "The child runs", "Na sóno bere"),
    ("Ana", "Berekalu", "", "Bere kalu"),
]
KNOWN = [words for *_, words in SENTENCES]
ORDER = ["HEADER", "TIME_ORDER", "TIER", "LINGUISTIC_TYPE", "LOCALE", "LANGUAGE", "CONSTRAINT"]


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()


def write_eaf(path, word_by_word=False):
    eaf = pympi.Eaf()
    eaf.add_linguistic_type("free", "Symbolic_Association", timealignable=False)
    eaf.add_linguistic_type("parts", "Included_In")
    for speaker in ("Ana", "Ben"):
        top = f"ref@{speaker}" if word_by_word else f"tx@{speaker}"
        eaf.add_tier(top, part=speaker)
        eaf.add_tier(f"ft@{speaker}", "free", top, part=speaker)
        if word_by_word:
            eaf.add_tier(f"tx@{speaker}", "parts", top, part=speaker)
    for index, (speaker, text, translation, _) in enumerate(SENTENCES):
        start = 1000 * index + 100
        top = f"ref@{speaker}" if word_by_word else f"tx@{speaker}"
        eaf.add_annotation(top, start, start + 1200, f"s.{index}" if word_by_word else text)
        eaf.add_ref_annotation(f"ft@{speaker}", top, start + 1, translation)
        if word_by_word:
            eaf.add_annotation(f"tx@{speaker}", start, start + 500, text[:3])
            eaf.add_annotation(f"tx@{speaker}", start + 500, start + 1200, text[3:])
    eaf.to_file(path)


def write_textgrid(path, timed_phones=False):
    grid = textgrid.Textgrid()
    if timed_phones:
        phones = [(1 + n / 8, 1 + (n + 1) / 8, phone) for n, phone in enumerate("berekalu")]
        grid.addTier(textgrid.IntervalTier("phones", phones, 0, 4))
    else:
        for name, field in (("text", 1), ("translation", 2)):
            rows = [(n + 0.1, n + 0.9, row[field]) for n, row in enumerate(SENTENCES)]
            grid.addTier(textgrid.IntervalTier(name, rows, 0, 4))
    grid.addTier(textgrid.PointTier("tones", [(0.5, "H*")], 0, 4))
    grid.save(str(path), "short_textgrid", includeBlankSpaces=True)


def segment(source, **options):
    return lexiseg.segment(source, model="tp", known=KNOWN, **options)


def read_back(result, paths):
    """The export's words, taken as a user's corrections would be."""
    back = lexiseg.segment(result.run.dataset, model="pauses", known=paths)
    assert back.run.dataset.corpus.known.all()
    return back.segmented


def check_elan_constraints(path):
    """The schema's order and keys, and what each stereotype demands of the tiers added here."""
    root = ElementTree.parse(path).getroot()
    ranks = [ORDER.index(child.tag) for child in root if child.tag in ORDER]
    assert ranks == sorted(ranks)
    for key in ("ANNOTATION_ID", "TIME_SLOT_ID", "TIER_ID", "LINGUISTIC_TYPE_ID", "STEREOTYPE"):
        assert max(Counter(e.get(key) for e in root.iterfind(f".//*[@{key}]")).values()) == 1
    slots = {slot.get("TIME_SLOT_ID"): slot.get("TIME_VALUE") for slot in root.iter("TIME_SLOT")}
    types = {kind.get("LINGUISTIC_TYPE_ID"): kind for kind in root.iter("LINGUISTIC_TYPE")}
    tiers = {tier.get("TIER_ID"): tier for tier in root.iter("TIER")}

    def spans(tier):
        return [
            (int(slots[a.get("TIME_SLOT_REF1")]), int(slots[a.get("TIME_SLOT_REF2")]))
            for a in tier.iter("ALIGNABLE_ANNOTATION")
        ]

    ours = [t for t in tiers.values() if t.get("LINGUISTIC_TYPE_REF").startswith("lexiseg-")]
    assert len(ours) >= 3
    for tier in ours:
        kind, annotations = types[tier.get("LINGUISTIC_TYPE_REF")], tier.findall("*/*")
        stereotype, parent = kind.get("CONSTRAINTS"), tiers.get(tier.get("PARENT_REF"))
        assert (stereotype is None) == (parent is None)
        assert not stereotype or root.find(f"CONSTRAINT[@STEREOTYPE='{stereotype}']") is not None
        if stereotype in (None, "Included_In"):
            assert kind.get("TIME_ALIGNABLE") == "true" and len(spans(tier)) == len(annotations)
            assert all(start < end for start, end in spans(tier))
            assert all(one[1] <= other[0] for one, other in pairwise(spans(tier)))
            frames = spans(tier if parent is None else parent)
            assert all(any(a <= s and e <= b for a, b in frames) for s, e in spans(tier))
            continue
        assert kind.get("TIME_ALIGNABLE") == "false"
        last_child = dict.fromkeys(a.get("ANNOTATION_ID") for a in parent.findall("*/*"))
        for annotation in annotations:
            before = last_child[annotation.get("ANNOTATION_REF")]
            assert annotation.get("PREVIOUS_ANNOTATION") == before
            assert before is None or stereotype == "Symbolic_Subdivision"
            last_child[annotation.get("ANNOTATION_REF")] = annotation.get("ANNOTATION_ID")
    counter = root.findtext("HEADER/PROPERTY[@NAME='lastUsedAnnotationId']")
    ids = [int(a.get("ANNOTATION_ID")[1:]) for tier in ours for a in tier.findall("*/*")]
    assert counter is None or int(counter) >= max(ids)


def check_elan_copy(source, copy):
    def elements(path):
        return Counter(
            (element.tag, frozenset(element.attrib.items()), (element.text or "").strip())
            for element in ElementTree.parse(path).iter()
            if element.get("NAME") != "lastUsedAnnotationId"
        )

    check_elan_constraints(copy)
    assert not elements(source) - elements(copy)
    before, after = (pympi.Eaf(path, suppress_version_warning=True) for path in (source, copy))
    assert before.tiers.items() <= after.tiers.items()


def open_grid(path):
    return textgrid.openTextgrid(str(path), False, "error")


def labels(eaf, tier):
    timed, referring, *_ = eaf.tiers[tier]
    return [row[2] for row in timed.values()] + [row[1] for row in referring.values()]


@pytest.mark.parametrize("word_by_word", [False, True])
def test_an_elan_copy_gains_words_in_the_users_spelling(word_by_word):
    write_eaf("in/story.eaf", word_by_word)
    result = segment("in")
    [copy] = result.export("eaf", "out")
    assert copy == Path("out/story.eaf")
    check_elan_copy("in/story.eaf", copy)
    words = labels(pympi.Eaf(copy), "lexiseg-words@tx@Ana")
    assert words == ["Kalu", "mitʰa", "sóno", "bere", "Bere", "kalu"]
    assert read_back(result, copy) == result.segmented


def test_confidence_and_translation_stand_under_each_word():
    write_eaf("in/story.eaf")
    result = lexiseg.segment("in")
    eaf = pympi.Eaf(*result.export("eaf", "out"))
    rows = (result.save("run") / "words.tsv").read_text("utf-8").splitlines()
    bens = [row.split("\t") for row in rows if row.startswith("story_2\t")]
    confidences = list(map(float, labels(eaf, "lexiseg-confidence@tx@Ben")))
    assert confidences == pytest.approx([float(row[6]) for row in bens], abs=0.006)
    assert labels(eaf, "lexiseg-translation@tx@Ben") == [row[5] for row in bens if row[5]] != []


def test_corrections_made_in_the_export_are_learnt():
    write_eaf("in/story.eaf")
    first = segment("in")
    [copy] = first.export("eaf", "out")
    text = copy.read_text("utf-8")
    copy.write_text(text.replace(">Bere<", ">Be reka<").replace(">kalu<", ">lu<"), "utf-8")
    second = lexiseg.segment("in", model="pauses", known="out", changed_since=first)
    assert second.segmented == [*first.segmented[:2], "be reka lu"]


@pytest.mark.parametrize(("to", "write"), [("eaf", write_eaf), ("textgrid", write_textgrid)])
def test_exporting_an_export_keeps_the_earlier_words(to, write):
    write(f"in/story.{to}")
    [first] = segment("in").export(to, "first")
    result = lexiseg.segment(first, model="pauses")
    [second] = result.export(to, "second")
    assert "lexiseg-old1-words" in second.read_text("utf-8")
    assert read_back(result, second) == result.segmented
    if to == "eaf":
        check_elan_constraints(second)


def test_a_textgrid_copy_gains_words_within_each_utterance():
    write_textgrid("in/story.TextGrid")
    result = segment("in")
    [copy] = result.export("textgrid", "out")
    before, after = open_grid("in/story.TextGrid"), open_grid(copy)
    assert after.tiers[:3] == before.tiers
    words = after.getTier("lexiseg-words@text").entries
    assert [tuple(word) for word in words[-2:]] == [(2.1, 2.5, "Bere"), (2.5, 2.9, "kalu")]
    assert read_back(result, copy) == result.segmented


def test_a_textgrid_in_a_code_page_is_copied_as_utf8():
    write_textgrid("plain.TextGrid")
    text = Path("plain.TextGrid").read_text("utf-8").replace("ʰ", "")
    Path("in/story.TextGrid").write_text(text, "cp1252")
    [copy] = segment("in", encoding="cp1252").export("textgrid", "out")
    assert open_grid(copy).getTier("text").entries[1].label == "Nasónobere!"


def test_timed_phones_give_timed_words():
    write_textgrid("in/story.TextGrid", timed_phones=True)
    result = lexiseg.segment("in", model="tp", known=["be rekalu"])
    words = open_grid(*result.export("textgrid", "out")).getTier("lexiseg-words@phones").entries
    assert list(map(tuple, words)) == [(1, 1.25, "be"), (1.25, 2, "rekalu")]
    [new] = result.export("eaf", "out")
    check_elan_constraints(new)
    words = pympi.Eaf(new).get_annotation_data_for_tier("lexiseg-words")
    assert words == [(1000, 1250, "be"), (1250, 2000, "rekalu")]


@pytest.mark.parametrize("to", ["eaf", "textgrid"])
@pytest.mark.parametrize(
    "times", [[("", "")] * 3, [(0, 2), (1, 3), (1.5, 4)], [(0, 2), ("", ""), (2, 3)]]
)
def test_other_formats_get_new_files_whatever_their_times(to, times):
    rows = [("speaker", "text", "translation", "start", "end")]
    rows += [(*row[:3], *span) for row, span in zip(SENTENCES, times, strict=True)]
    Path("in/story.tsv").write_text("\n".join("\t".join(map(str, row)) for row in rows), "utf-8")
    result = segment("in")
    [new] = result.export(to, "out")
    if to == "eaf":
        check_elan_constraints(new)
        assert labels(pympi.Eaf(new), "translation@Ana")[0] == SENTENCES[0][2]
    else:
        assert open_grid(new).getTier("translation@Ana").entries[0].label == SENTENCES[0][2]
    assert read_back(result, new) == result.segmented


def test_rows_timed_in_separate_recordings_share_one_tier():
    Path("in/clips.tsv").write_text("text\tstart\tend\n" + "kalu\t0\t1.5\n" * 20)
    grid = open_grid(*segment("in").export("textgrid", "out"))
    assert len(grid.tiers) == 5 and len(grid.getTier("transcription").entries) == 20


def test_folders_are_mirrored_and_no_two_files_share_a_name():
    Path("in/2021").mkdir()
    write_eaf("in/story.eaf")
    write_eaf("in/2021/story.eaf")
    write_textgrid("in/story.TextGrid")
    result = segment([Path("in/story.TextGrid"), Path("in/story.eaf"), Path("in/2021/story.eaf")])
    files = result.export("eaf", "out")
    assert files == [Path("out", name) for name in ("story-2.eaf", "story.eaf", "2021/story.eaf")]
    with pytest.raises(LexisegError, match="give a folder"):
        result.export("eaf", "one.eaf")


def test_the_run_holds_its_own_copy_and_never_replaces_the_source():
    write_eaf("in/story.eaf")
    saved = segment("in").save("run")
    Path("in/story.eaf").write_text("edited since")
    with pytest.raises(LexisegError, match="is an input"):
        lexiseg.load(saved).export("eaf", "in", overwrite=True)
    check_elan_constraints(*lexiseg.load(saved).export("eaf", "copy.eaf"))
    assert Path("in/story.eaf").read_text() == "edited since"


def test_real_elan_files(shared):
    for source in (shared / "formats" / "eaf").iterdir():
        result = lexiseg.segment(source, model="tp")
        [copy] = result.export("eaf", "out")
        check_elan_copy(source, copy)
        assert read_back(result, copy) == result.segmented


def test_real_textgrids(shared):
    def tiers(path):
        # One sample has intervals that overlap by a rounding error, which praatio refuses.
        grid = pympi.TextGrid(path, codec="utf-16" if b"\0" in path.read_bytes() else "utf-8")
        return [(tier.name, tier.tier_type, tier.intervals) for tier in grid.tiers]

    for source in (shared / "formats" / "textgrid").iterdir():
        result = lexiseg.segment(source, model="tp")
        [copy] = result.export("textgrid", "out")
        assert tiers(copy)[:-3] == tiers(source)
        assert [word for *_, word in tiers(copy)[-3][2] if word] == result.run.forms
        assert read_back(result, copy) == result.segmented
        check_elan_constraints(*result.export("eaf", "out"))
