import numpy as np
import torch

from lexiseg.corpus import Corpus
from lexiseg.segmenters.neural.data import MOST_CELLS, RESERVED, Batches, Pairs, vocabulary


def pairs_of(phones, words):
    corpus = Corpus.from_phones(
        [["abc"[i % 3] for i in range(count)] for count in phones],
        [[f"w{i}" for i in range(count)] for count in words],
    )
    return Pairs(corpus, vocabulary(corpus), 3)


def test_batches_hold_every_sentence_once_with_little_padding():
    rng = np.random.default_rng(0)
    pairs = pairs_of(rng.integers(10, 30, 3000), rng.integers(5, 12, 3000))
    torch.manual_seed(0)
    batches = Batches(pairs, np.arange(3000), 32, shuffle=True)
    first, second = list(batches), list(batches)
    order = torch.cat([batch.pairs for batch in first]).tolist()
    assert sorted(order) == list(range(3000)) and len(first) == len(batches)
    assert order != torch.cat([batch.pairs for batch in second]).tolist()
    for side in ("source_mask", "target_mask"):
        assert torch.cat([getattr(batch, side).flatten() for batch in first]).float().mean() > 0.85


def test_very_long_utterances_are_cut_to_bounded_batches_and_nothing_is_lost():
    pairs = pairs_of([5000, 3, 900, 2, *[6] * 40], [700, 0, 1, 450, *[2] * 40])
    phones, cells = np.full(len(pairs.corpus.phones), -1), []
    for batch in Batches(pairs, np.arange(len(pairs)), 32):
        assert batch.target.numel() * batch.source.shape[1] <= MOST_CELLS or len(batch.pairs) == 1
        phones[pairs.phone_positions(batch)] = batch.target[batch.phone_mask].numpy() - RESERVED
        cells += pairs.cell_positions(batch)[1].tolist()
    assert (phones == pairs.corpus.phones).all()
    assert len(set(cells)) == len(cells) and max(cells) == pairs.corpus.lengths @ pairs.columns - 1
