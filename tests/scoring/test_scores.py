from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiseg.corpus import Corpus
from lexiseg.dataset import Dataset, Intervals, Reference
from lexiseg.scoring.scores import Counts, score, segmentation_counts
from lexiseg.segmentation import Segmentation


def ends_of(*lines):
    words = " ".join(lines).split()
    return np.array([i == len(word) - 1 for word in words for i in range(len(word))])


def dataset_of(*lines, **reference):
    corpus = Corpus.from_phones([line.replace(" ", "") for line in lines])
    return Dataset("test", corpus, (), Reference(ends_of(*lines), **reference))


def by_definition(lines):
    tokens, types, inner, edges = set(), set(), set(), set()
    for number, line in enumerate(lines):
        start = 0
        for word in line.split():
            tokens.add((number, start, start + len(word)))
            types.add(word)
            (inner if start else edges).add((number, start))
            start += len(word)
        edges.add((number, start))
    return {"token": tokens, "type": types, "boundary_noedge": inner, "boundary_all": inner | edges}


gap = st.sampled_from(["", " "])
utterance = st.lists(st.tuples(st.sampled_from("ab"), gap, gap), min_size=1, max_size=8)


@given(st.lists(utterance, min_size=1, max_size=5))
def test_counts_match_their_definitions(utterances):
    ours, gold = (["".join(p[0] + p[side] for p in u) for u in utterances] for side in (1, 2))
    counts = segmentation_counts(dataset_of(*gold).corpus, ends_of(*ours), ends_of(*gold))
    for name, predicted in by_definition(ours).items():
        assert counts[name] == Counts.of_sets(predicted, by_definition(gold)[name])


def test_known_utterances_are_not_scored():
    dataset = dataset_of("ab c", "de f g")
    dataset = replace(dataset, corpus=replace(dataset.corpus, known=np.array([True, False])))
    alone = score(dataset_of("de f g"), Segmentation(ends_of("de fg")))
    assert score(dataset, Segmentation(ends_of("ab c", "de fg"))) == alone
    assert alone["token_precision"] == 1 / 2
    assert alone["token_recall"] == 1 / 3


@pytest.mark.parametrize(("cut", "hits"), [(0.329, 4), (0.33, 3)])
def test_zrc_counts_silences_and_allows_less_than_30_ms(cut, hits):
    def intervals(*times):
        return Intervals(np.zeros(len(times), int), np.array(times), ("",) * len(times))

    dataset = replace(
        dataset_of("a b", timed=intervals((0, 0.1), (0.1, 0.3), (0.3, 0.5))),
        times=np.array([(0.1, cut), (cut, 0.5)]),
        silences=intervals((0, 0.1)),
    )
    scores = score(dataset, Segmentation(ends_of("a b")))
    assert scores["boundary_zrc_precision"] == scores["boundary_zrc_recall"] == hits / 4


def test_deleted_phones_are_scored_by_place():
    dataset = dataset_of("wan an an", underlying=(tuple("wanT"), tuple("anD"), tuple("anD")))
    ours = Segmentation(ends_of("wan anan"), underlying=(tuple("wanD"), tuple("ananD")))
    scores = score(dataset, ours)
    assert scores["deleted_d_precision"] == scores["deleted_d_recall"] == 1 / 2
    assert scores["deleted_t_fscore"] == scores["underlying_type_fscore"] == 0
