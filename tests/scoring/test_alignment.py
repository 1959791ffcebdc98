import numpy as np
import pytest

from lexiseg.corpus import Corpus
from lexiseg.scoring import ane
from lexiseg.scoring.alignment import aligned_words, average_segmentations, segment_alignments
from lexiseg.scoring.lexicon import build_lexicon
from lexiseg.segmentation import Alignments, Segmentation

CORPUS = Corpus.from_phones(["abc", "ab", "d"], [["x"], ["x", "y", "z"], []])
MATRICES = [
    np.array([[1, 0], [0.5, 0.5], [0, 1]]),
    np.array([[0, 0.5, 0.5, 0], [0, 1, 0, 0]]),
    np.array([[1.0]]),
]
ALIGNMENTS = Alignments.from_matrices(MATRICES)


def test_words_end_where_the_best_column_changes():
    found = segment_alignments(CORPUS, ALIGNMENTS)
    assert CORPUS.forms(found.ends) == ["ab", "c", "ab", "d"]
    assert aligned_words(CORPUS, found) == ["x", "", "y", ""]


def test_pauses_are_boundaries():
    corpus = Corpus.from_phones(["abc", "ab", "d"], CORPUS.translations, np.arange(6) == 3)
    assert corpus.forms(segment_alignments(corpus, ALIGNMENTS).ends) == ["ab", "c", "a", "b", "d"]


def test_ane_at_every_level():
    found = segment_alignments(CORPUS, ALIGNMENTS)
    assert ane.sentence_ane(ALIGNMENTS) == pytest.approx([1 / 3, 1 / 4, 0])
    assert ane.corpus_ane(ALIGNMENTS) == pytest.approx(7 / 24)
    assert ane.token_ane(ALIGNMENTS, found.ends) == pytest.approx([1 / 2, 0, 1 / 4, 0])
    assert ane.type_ane(CORPUS, found) == pytest.approx({"ab": 3 / 8, "c": 0})
    pairs = {("ab", "x"): 1 / 2, ("ab", "y"): 1 / 4, ("c", ""): 0}
    assert ane.pair_ane(CORPUS, found) == pytest.approx(pairs)


def test_the_lexicon_ranks_by_the_surest_pair():
    lexicon = build_lexicon(CORPUS, segment_alignments(CORPUS, ALIGNMENTS))
    assert [(entry.form, entry.count) for entry in lexicon] == [("c", 1), ("ab", 2), ("d", 1)]
    assert [entry.confidence for entry in lexicon] == pytest.approx([1, 3 / 4, 0])
    assert lexicon[1].translations == (("x", 1), ("y", 1))


def test_seeds_average_their_matrices_not_their_cuts():
    corpus = Corpus.from_phones(["ab"], [["x"]])
    runs = [
        segment_alignments(corpus, Alignments.from_matrices([np.array([[1, 0], [p, 1 - p]])]))
        for p in (0.45, 0.45, 1)
    ]
    assert [run.ends[0] for run in runs] == [True, True, False]
    assert corpus.forms(average_segmentations(corpus, runs).ends) == ["ab"]


def test_seeds_without_matrices_vote():
    corpus = Corpus.from_phones(["ab"])
    runs = [
        Segmentation(np.array([False, True]), underlying=(("a", "b"),)),
        *[Segmentation(np.array([True, True]), underlying=(("a", "t"), ("b",)))] * 2,
    ]
    assert average_segmentations(corpus, runs).underlying == (("a", "t"), ("b",))
