"""What each network may and may not see."""

from contextlib import nullcontext
from itertools import product

import numpy as np
import pytest
import torch
from torch.fx.experimental import _config as meta_config

from lexiseg.corpus import Corpus
from lexiseg.segmentation import Job
from lexiseg.segmenters.neural.cnn import Cells, DenseLayer
from lexiseg.segmenters.neural.data import RESERVED, Pairs
from lexiseg.segmenters.neural.dropout import Dropout
from lexiseg.segmenters.neural.layers import Chance, Encoder
from lexiseg.segmenters.neural.rnn import Decoder

CLOSE = {"atol": 1e-5, "rtol": 1e-4}


def network_and_pairs(model, corpus):
    """Random weights, large enough that whatever leaks would show."""
    model.fit(corpus, Job())
    torch.manual_seed(0)
    for weight in model.network.parameters():
        weight.data.normal_(std=0.5)
    return model.network.eval(), Pairs(corpus, model.words, model.phones)


@pytest.fixture
def subject(name, tiny, toy):
    return network_and_pairs(tiny(name, epochs=1), toy(8)[0])


def test_no_network_sees_the_phone_it_predicts_or_a_later_one(subject):
    network, pairs = subject
    batch = pairs.batch(pairs.target_lengths.argmax()[None])
    before = network(batch)
    for t in (0, 3, 6):
        target = batch.target.clone()
        target[:, t:-1] = RESERVED + (target[:, t:-1] == RESERVED)
        after = network(batch._replace(target=target))
        torch.testing.assert_close(after.log_likelihood[:, :t], before.log_likelihood[:, :t])
        torch.testing.assert_close(after.attention[:, :, : t + 1], before.attention[:, :, : t + 1])
        assert not torch.allclose(after.attention[:, :, t + 1], before.attention[:, :, t + 1])


def test_the_chances_of_the_next_phone_sum_to_one(subject):
    network, pairs = subject
    count = network.phones.num_embeddings
    batch = pairs.batch(pairs.target_lengths.argmax().repeat(count))
    batch.target[:, 4] = torch.arange(count)
    assert network(batch).log_likelihood[:, 4].exp().sum().item() == pytest.approx(1, abs=1e-4)


def test_no_network_sees_padding(subject):
    network, pairs = subject
    batch = pairs.batch(np.arange(len(pairs)))
    assert not batch.source_mask.all() and not batch.target_mask.all()
    filled = batch._replace(
        source=batch.source.masked_fill(~batch.source_mask, RESERVED),
        target=batch.target.masked_fill(~batch.target_mask, RESERVED),
    )
    results = []
    for version in (batch, filled):
        network.zero_grad()
        network.training_step(version, 0)["loss"].backward()
        rows = network.alignments(version).transpose(1, 2)[batch.target_mask]
        results.append([rows, *(weight.grad.clone() for weight in network.parameters())])
    torch.testing.assert_close(*results, **CLOSE)


def test_an_alignment_does_not_depend_on_its_batch(subject):
    network, pairs = subject
    together = network.alignments(pairs.batch(np.arange(len(pairs))))
    for index in range(len(pairs)):
        alone = network.alignments(pairs.batch(np.array([index])))[0]
        _, rows, columns = alone.shape
        torch.testing.assert_close(together[index, :, :rows, :columns], alone, **CLOSE)
        torch.testing.assert_close(alone.sum(2), torch.ones_like(alone[..., 0]))
        assert not together[index, :, :rows, columns:].any()


def test_no_tensor_stays_on_the_cpu_when_the_network_moves(subject, monkeypatch):
    network, pairs = subject
    monkeypatch.setattr(torch, "autocast", lambda *_, **__: nullcontext())  # "meta" has none
    batch = pairs.batch(pairs.target_lengths.argmin()[None]).to("meta")
    with meta_config.patch(meta_nonzero_assume_all_nonzero=True):
        network.to("meta").train().training_step(batch, 0)["loss"].backward()
    assert all(weight.grad.is_meta for weight in network.parameters())


def test_the_transformer_gives_every_head(tiny, toy):
    network, pairs = network_and_pairs(tiny("transformer", layers=3, epochs=1), toy(4)[0])
    heads = network.alignments(pairs.batch(np.arange(4))).transpose(0, 1).flatten(1)
    assert len(heads.unique(dim=0)) == 6


@pytest.mark.parametrize(("parts", "scale"), [(2, 1), (3, 0.5), (20, 1)])
def test_a_batch_in_parts_has_the_gradient_of_the_whole(subject, parts, scale):
    network, pairs = subject
    batch, results = pairs.batch(np.arange(len(pairs))), []
    for network.parts in (1, parts):
        network.zero_grad()
        step = network.training_step(batch, 0)
        (scale * step["loss"]).backward()
        results.append([*step.values(), *(weight.grad for weight in network.parameters())])
    torch.testing.assert_close(*results, **CLOSE)


def test_a_dense_layer_is_a_masked_convolution_with_its_gradient(toy):
    batch = Pairs(toy(4)[0], [], 0).batch(np.arange(4))
    real = batch.target_mask[:, :, None] & batch.source_mask[:, None]
    layer, cells = DenseLayer(2, 3).double(), Cells(batch)
    grid = torch.randn(*real.shape, 2, dtype=torch.float64)
    hidden = (layer.bottleneck(grid).relu() * real[..., None]).permute(0, 3, 1, 2)
    plain = layer.convolution(torch.nn.functional.pad(hidden, (1, 1, 1, 0))).permute(0, 2, 3, 1)
    expected = torch.nn.functional.layer_norm(plain, [3]).relu()
    torch.testing.assert_close(layer(grid[real], cells), expected[real])
    assert torch.autograd.gradcheck(lambda x: layer(x, cells), grid[real].requires_grad_())


def test_the_gradient_of_a_chance_matches_finite_differences():
    logits = torch.randn(2, 3, 4, dtype=torch.float64, requires_grad=True)
    assert torch.autograd.gradcheck(Chance.apply, (logits, torch.randint(4, (2, 3, 1))))


def decoder_inputs(steps=4, count=2, width=3, size=2):
    torch.manual_seed(0)
    shapes = (
        (count, size),
        (steps - 1, count, 4 * size),
        (count, width, size),
        (count, width, 4 * size),
        (5 * size, size),
        (size,),
    )
    inputs = [torch.randn(shape, dtype=torch.float64, requires_grad=True) for shape in shapes]
    bias = torch.zeros(count, width, dtype=torch.float64)
    bias[0, -1] = -torch.inf
    return *inputs[:4], bias, *inputs[4:]


def test_the_decoders_gradient_matches_finite_differences():
    assert torch.autograd.gradcheck(Decoder.apply, decoder_inputs())


def test_the_decoder_is_an_lstm_with_additive_attention():
    inputs = decoder_inputs()
    state, phone_gates, keys, values, bias, recurrent, score = inputs
    states, attention = Decoder.apply(*inputs)
    cell = torch.zeros_like(state)
    for t, phone in enumerate(phone_gates):
        from_state, query = (state @ recurrent.T).split(4 * len(score), 1)
        weights = (((keys + query[:, None]) / 2).tanh() @ score / 2 + bias).softmax(1)
        gates = phone + from_state + (weights[:, :, None] * values).sum(1)
        admit, keep, show, new = gates.chunk(4, 1)
        cell = keep.sigmoid() * cell + admit.sigmoid() * (new / 2).tanh()
        state = show.sigmoid() * cell.tanh()
        torch.testing.assert_close((attention[t], states[t + 1]), (weights, state))


def test_the_encoder_is_a_bidirectional_lstm(toy):
    batch = Pairs(toy(6)[0], [], 0).batch(np.arange(6))
    encoder, words = Encoder(4), torch.randn(*batch.source.shape, 4)
    plain = torch.nn.LSTM(4, 4, bidirectional=True)
    backward = {f"{key}_reverse": value for key, value in encoder.leftward.state_dict().items()}
    plain.load_state_dict(encoder.rightward.state_dict() | backward)
    for ours, row, real in zip(encoder(words, batch), words, batch.source_mask, strict=True):
        torch.testing.assert_close(ours[real], plain(row[real])[0])


def test_the_hmm_matches_enumeration(tiny):
    corpus = Corpus.from_phones([list("abc"), list("cabba")], [["x", "y"], ["y", "z", "x"]])
    network, pairs = network_and_pairs(tiny("hmm", epochs=1), corpus)
    batch = pairs.batch(np.arange(2))  # the first sentence is padded on both sides
    emit, leave, enter = (factor[0].detach().double().numpy() for factor in network.factors(batch))
    steps, width = 4, 3
    total, states, changes = 0.0, np.zeros((steps, width)), np.zeros(steps)
    for path in product(range(width), repeat=steps):
        for jumped in product([True], *[[False, True]] * (steps - 1)):
            chance = enter[0, path[0]] * emit[0, path[0]]
            for t in range(1, steps):
                left, stayed = leave[t, path[t - 1]], path[t] == path[t - 1]
                chance *= left * enter[t, path[t]] if jumped[t] else (1 - left) * stayed
                chance *= emit[t, path[t]]
            total += chance
            states[range(steps), path] += chance
            changes += chance * (np.diff(path, prepend=-1) != 0)
    assert network(batch).log_likelihood[0, :steps].sum().item() == pytest.approx(np.log(total))
    assert network.alignments(batch)[0, 0, :steps, :width] == pytest.approx(
        states / total, abs=1e-5
    )
    assert network.decode(batch)[1][0, :steps] == pytest.approx(changes / total, abs=1e-5)


def test_dropout_keeps_the_mean_and_never_repeats():
    torch.manual_seed(0)
    dropout, ones = Dropout(0.25), torch.ones(100, 200)
    first, second = dropout(ones), dropout(ones)
    assert first.unique().tolist() == pytest.approx([0, 4 / 3])
    assert first.mean().item() == pytest.approx(1, abs=0.02)
    assert ((first == 0) & (second == 0)).float().mean().item() == pytest.approx(1 / 16, abs=0.01)
    assert dropout(torch.ones(2**21)).mean().item() == pytest.approx(1, abs=0.02)
    assert dropout.eval()(ones) is ones
