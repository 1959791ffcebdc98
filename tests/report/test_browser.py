"""The page in headless Chromium. Every test also fails on a script error or a network request."""

import shutil
import unicodedata
from dataclasses import replace

import pytest

from lexiseg import formats
from lexiseg.dataset import Reading
from lexiseg.report import render

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect

FOUND = ["mwána =ka tólo", "Mwána bela", "zimi tolo bela", "mwána ã̤́ku"]
TRANSLATIONS = ["enfant avec maison", "Enfant, chante !", "chien pierre chante", ""]
CONFIDENCE = {"mwána": 0.9, "ka": 0.3, "tólo": 0.6, "bela": 0.95, "zimi": 0.1, "tolo": 0.5}
WORDS = ".lexicon tbody a"


@pytest.fixture(scope="module")
def tab():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if path is None:
        pytest.skip("no chromium on PATH")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=path, args=["--disable-gpu"])
        yield browser.new_page(offline=True)
        browser.close()


@pytest.fixture
def show(tab, tmp_path):
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: faults.append(message.text),  # where refused requests show
        "request": lambda request: request.url.startswith("file:") or faults.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def show(run, place=""):
        (tmp_path / "report.html").write_text(render(run), "utf-8")
        tab.goto(f"{(tmp_path / 'report.html').as_uri()}#{place}")
        tab.wait_for_selector("main section")
        return tab

    yield show
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert not faults


@pytest.fixture(scope="module")
def run(make_run):
    reference = ["mwánaka tólo", *FOUND[1:]]
    return make_run(FOUND, TRANSLATIONS, reference=reference, confidence=CONFIDENCE)


def listed(page):
    return [unicodedata.normalize("NFC", text) for text in page.locator(WORDS).all_inner_texts()]


def visit_every_section(page):
    for link in page.locator("nav a").all():
        link.click()
        expect(link).to_have_attribute("aria-current", "page")
        yield link.inner_text()


def test_search(show, run):
    page = show(run)
    for query, expected in {
        "tolo": ["tólo", "tolo"],
        "t\u00f3": ["tólo"],
        "To\u0301": ["tólo"],
        "a\u0324\u0303\u0301": [unicodedata.normalize("NFC", "ã̤́ku")],
        "chien": ["zimi"],
        "=ka": ["ka"],
        ".*": [],
    }.items():
        page.get_by_role("searchbox").fill(query)
        assert listed(page) == expected
    page.get_by_role("searchbox").fill("a")
    page.get_by_label("Match").select_option("end of word")
    assert listed(page) == ["bela", "mwána", "ka"]


def test_sort_and_threshold(show, run):
    page = show(run)
    page.get_by_role("slider").fill("60")
    assert listed(page)[1:] == ["bela", "mwána", "tólo"]
    expect(page.get_by_role("status")).to_contain_text("4 of 7 entries")
    page.get_by_role("button", name="Count").click()
    assert listed(page)[:2] == ["mwána", "bela"]
    page.get_by_role("button", name="Word").click()
    page.get_by_role("button", name="Word").click()
    assert listed(page)[:3] == ["tólo", "mwána", "bela"]


def test_from_an_entry_to_its_context_and_back(show, run):
    page = show(run)
    page.locator(WORDS, has_text="mwána").click()
    expect(page.locator(".entry .hit")).to_have_text(["mwána", "Mwána", "mwána"])
    expect(page.locator(".glosses")).to_contain_text("enfant")
    expect(page.locator(".entry b")).to_have_text(["enfant", "Enfant"])
    expect(page.locator(".entry")).to_contain_text("Enfant, chante !")
    page.locator(".entry .label").first.click()
    first = page.locator(".utterance").first
    expect(first.locator(".word")).to_have_text(["mwána", "=ka", "tólo"])
    expect(first.locator(".word")).to_have_class(["word sure", "word doubtful", "word unsure"])
    page.go_back()
    expect(page.locator(".entry h2")).to_have_text("mwána")


def test_keyboard(show, run):
    page = show(run)
    page.keyboard.press("/")
    page.keyboard.type("la")
    for _ in range(7):  # past the two other controls and the four headings
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".entry h2")).to_have_text("bela")
    page.get_by_role("searchbox").fill("")
    page.locator(".chosen a").press("ArrowDown")
    expect(page.locator(".entry h2")).to_have_text("mwána")


def test_errors_and_the_file_to_correct(show, run, tmp_path):
    page = show(run, "scores")
    expect(page.get_by_role("row", name="mwánaka mwána ka split 1")).to_be_visible()
    page.get_by_role("link", name="Correct next").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Save as").click()
    download.value.save_as(tmp_path / "known.txt")
    known = formats.read_known(tmp_path / "known.txt", run.dataset)
    assert {utterance.text for utterance in known.utterances} == {FOUND[0], FOUND[2]}


def test_many_utterances_are_drawn_a_screenful_at_a_time(show, make_run):
    found = ["to ba"] * 2999 + ["zi kum a"]
    page = show(make_run(found, ["one two"] * 2999 + ["x y"]), "utterances")
    assert page.locator(".utterance").count() < 100
    page.locator(".more:visible").scroll_into_view_if_needed()
    expect(page.locator(".utterance").nth(60)).to_be_attached()

    page.get_by_role("searchbox").fill("ikuma")
    page.get_by_role("button", name="3000").click()
    expect(page.locator(".sources div")).to_have_text(["x", "y", "(no word)"])
    opacities = page.locator("[aria-busy=false] canvas").evaluate(
        "c => [...c.getContext('2d').getImageData(0, 0, 6, 3).data].filter((_, i) => i % 4 == 3)"
    )
    assert "".join(str(value // 255) for value in opacities) == "110000" + "001110" + "000001"


def test_a_very_long_utterance_is_drawn_in_part(show, make_run):
    page = show(make_run([" ".join(["to ba"] * 500)]))
    expect(page.locator(".entry .utterance").nth(20).locator(".word")).to_have_count(31)
    page.get_by_role("link", name="Utterances").click()
    expect(page.locator(".words .word")).to_have_count(300)
    page.get_by_title("Show the whole utterance").click()
    expect(page.locator(".words .word")).to_have_count(1000)


def test_hostile_text_stays_text(show, make_run):
    evil = "</script><img src=x onerror=alert(1)><!--<script>$data&amp;"
    run = make_run(["to ba"], ["a b"], reference=["toba"], tables={evil: [{evil: evil}]})
    old = run.dataset
    corpus = replace(
        old.corpus, inventory=(evil, *old.corpus.inventory[1:]), translations=((evil, evil),)
    )
    fields = dict.fromkeys(["id", "text", "translation", "speaker"], evil)
    utterances = (replace(old.utterances[0], **fields),)
    reading = Reading(evil, (evil,), (evil,))
    dataset = replace(
        old, name=evil, corpus=corpus, utterances=utterances, reading=reading, spans=None
    )
    run.segmentation.alignments.values[:] = 1 / 3  # so that there is something to correct
    page = show(replace(run, dataset=dataset))
    expect(page.locator("h1")).to_have_text(evil)
    for _ in visit_every_section(page):
        expect(page.locator("main")).to_contain_text(evil)
        assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)


def test_a_model_that_gives_boundaries_alone(show, make_run):
    page = show(make_run(["to ba", "to"]))
    expect(page.locator(".lexicon th")).to_have_text(["Word", "Count"])
    expect(page.get_by_role("slider")).to_have_count(0)
    sections = ["Lexicon", "Utterances", "Correct next", "Input", "Model"]
    assert list(visit_every_section(page)) == sections


def test_a_model_with_phonology(show, make_run):
    underlying = (tuple("and"), tuple("to"), tuple("an"))
    tables = {"constraints": [{"constraint": "*F d", "weight": -1.25}]}
    page = show(make_run(["an to an"], underlying=underlying, tables=tables))
    expect(page.locator(".entry")).to_contain_text("and × 1, an × 1")
    page.get_by_role("link", name="Model").click()
    expect(page.get_by_role("row", name="*F d -1.250")).to_be_visible()


def test_right_to_left_text_runs_from_the_right(show, make_run):
    page = show(make_run(["שלום עולם"], ["hello world"]), "utterances")
    for selector in (".utterance .word", ".phones span"):
        places = [element.bounding_box()["x"] for element in page.locator(selector).all()]
        assert len(places) > 1 and places == sorted(places, reverse=True)
