import base64
import json
import zlib
from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from lexiseg.report import render
from lexiseg.report.content import content
from lexiseg.report.packing import pack


@given(st.lists(st.integers(0, 2**32 - 1) | st.integers(0, 300), min_size=1))
def test_packing_loses_nothing(values):
    packed = pack(values)
    data = zlib.decompress(base64.b64decode(packed["data"]))
    assert np.frombuffer(data, f"<u{packed['width']}").tolist() == values


def test_commonest_errors(make_run):
    found = ["to ba na", "ba na ki", "toki", "mo rati", "ki to"]
    run = make_run(found, reference=["to bana", "bana ki", "to ki", "mora ti", "ki to"])
    assert [tuple(error.values()) for error in content(run)["errors"]] == [
        ("bana", "ba na", "split", 2, 0),
        ("to ki", "toki", "run together", 1, 2),
        ("mora ti", "mo rati", "cut in the wrong place", 1, 3),
    ]


def test_corrections_prefer_frequent_doubts_and_never_repeat_one(make_run):
    run = make_run(["to ki", "to mu", "to ba", "ki ba", "to ba"], confidence={"ba": 0.4, "mu": 0.4})
    assert content(run)["corrections"] == [2, 1]


def test_known_utterances_are_neither_errors_nor_to_correct(make_run):
    run = make_run(
        ["to ba", "ki mu ta"], reference=["toba", "kimu ta"], confidence={"ba": 0, "mu": 0.5}
    )
    run.dataset.corpus.known[0] = True
    data = content(run)
    assert (data["corrections"], [error["found"] for error in data["errors"]]) == ([1], ["ki mu"])


def test_undefined_figures_and_local_folders_stay_out(make_run):
    run = make_run(["to ba"], tables={"weights": [{"name": "a", "weight": float("nan")}]})
    utterance = replace(run.dataset.utterances[0], source="/home/ana/story.eaf")
    dataset = replace(run.dataset, utterances=(utterance,))
    page = render(replace(run, dataset=dataset, metrics={"loss": float("inf")}))
    data = json.loads(page.split('id="data">')[1].split("</script>")[0])
    assert (data["metrics"], data["files"]) == ({}, ["story.eaf"])
    assert "/home/ana" not in page
