import pytest
from scipy.stats import pearsonr

from lexiseg.evaluation import ane_tables, score_tables
from lexiseg.evaluation.results import gather

SHARP = [[1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 1, 0]]  # ab|cd, ANE 0
VAGUE = [[0.8, 0.2, 0], [0.2, 0.8, 0], [0.2, 0.8, 0], [0.2, 0.8, 0]]  # e|fgh, ANE 0.455


def test_corpus_statistics(save, tmp_path):
    save("a", gold=["ab cd", "ab"], translation=["one", "three"])
    words, translations = score_tables.corpus_statistics(gather(tmp_path)[0]).records()
    assert list(words.values()) == ["toy", "words", 2, 2, 3, 2.0, 1.5]
    assert list(translations.values()) == ["toy", "translations", None, 2, 4, 4.0, 2.0]


def test_type_retrieval_and_ranking(save, tmp_path):
    save("a", [SHARP, VAGUE], gold=["ab cd", "ef gh"])
    results = gather(tmp_path)[0]
    rows = {row["ANE"]: row for row in ane_tables.type_retrieval(results).rows}
    scores = {ane: [row[f"pair {m}"] for m in ("kept", "P", "R")] for ane, row in rows.items()}
    assert scores["0.1"] == scores["0.4"] == [2, 100, 50]
    assert scores["0.5"] == scores["all"] == [4, 50, 50]
    ranked = ane_tables.ranked_types(results).rows
    assert [(row["type"], row["translation"], row["true word"]) for row in ranked] == [
        ("ab", "x", "yes"),
        ("cd", "y", "yes"),
        ("e", "x", "no"),
        ("fgh", "y", "no"),
    ]


def test_pair_ane_keeps_a_type_that_type_ane_drops(save, tmp_path):
    swapped = [[0.2, 0.8, 0], [0.2, 0.8, 0], [0.8, 0.2, 0], [0.8, 0.2, 0]]
    save("a", [SHARP, swapped], gold=["ab cd", "ab cd"])
    rows = ane_tables.type_retrieval(gather(tmp_path)[0]).rows
    assert [(row["pair kept"], row["type kept"]) for row in rows[:3]] == [(2, 0), (2, 0), (2, 2)]


def test_correlation_matches_scipy(save, tmp_path):
    anes, scores = [0.1, 0.3, 0.4, 0.8], [0.9, 0.6, 0.7, 0.2]
    for seed, (ane, f) in enumerate(zip(anes, scores, strict=True)):
        save(str(seed), [SHARP], seed=seed, metrics={"ane": ane, "boundary_all_fscore": f})
    (row,) = ane_tables.correlation(gather(tmp_path)[0]).rows
    assert (row["r"], row["p"]) == pytest.approx(tuple(pearsonr(anes, scores)))
    assert "paper r" not in row


@pytest.mark.parametrize(
    ("corpus", "size", "expected"),
    [
        ({"name": "mboshi-phones", "translation": "fr"}, 5130, {"paper": 74.0}),
        ({"name": "en5k"}, 5130, {"paper†": 70.4}),
        ({"name": "mboshi-phones", "translation": "en"}, 5130, {}),
        ({"name": "mboshi-phones", "translation": "fr"}, 514, {}),
        ({"name": "mboshi"}, 5130, {}),
    ],
)
def test_published_figures_stand_only_beside_their_corpus(save, tmp_path, corpus, size, expected):
    save("a", gold=["ab cd"] * size, arch="rnn", config={"corpus": corpus})
    table = score_tables.fscores(gather(tmp_path)[0])
    model, floor = table.records()
    assert {key: value for key, value in model.items() if "paper" in key} == expected
    assert ("stand-in" in table.markdown()) == ("paper†" in expected)
    assert (floor["model"], floor["token F"]) == ("(floor)", 0)
