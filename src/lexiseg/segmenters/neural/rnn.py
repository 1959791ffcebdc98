"""The attentional encoder-decoder of Bahdanau et al. (2015)."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor, nn

from lexiseg.segmenters.neural.base import Aligner, Output, Recipe
from lexiseg.segmenters.neural.data import Batch
from lexiseg.segmenters.neural.layers import Encoder, log_likelihood


class RNN(Aligner):
    """At each phone: attend from the state, predict, then feed the phone and the context back."""

    def __init__(self, words: int, phones: int, recipe: Recipe) -> None:
        super().__init__(words, phones, recipe)
        size = recipe.size
        self.encoder = Encoder(size)
        self.first_state = nn.Linear(size, size)
        # A context is a weighted sum of annotations, so they are projected once, not per phone.
        self.keys = nn.Linear(2 * size, size)
        self.context_gates = nn.Linear(2 * size, 4 * size, bias=False)
        self.context_readout = nn.Linear(2 * size, 2 * size, bias=False)
        self.phone_gates = nn.Linear(size, 4 * size)
        self.recurrent = nn.Linear(size, 5 * size, bias=False)  # the gates, then the query
        self.score = nn.Parameter(torch.randn(size) / size**0.5)
        self.readout = nn.Linear(2 * size, 2 * size)
        self.output = nn.Linear(size, self.phones.num_embeddings)

    def forward(self, batch: Batch) -> Output:
        words = self.dropout(self.words(batch.source))
        # The shortcut keeps an annotation about its own word, rather than the sentence.
        annotations = self.dropout(self.encoder(words, batch)) + words.repeat(1, 1, 2)
        history = self.dropout(self.phones(batch.history))
        # The factors 2 and 4 let attention grow sharp sooner.
        inputs = (
            self.first_state(annotations[:, 0].chunk(2, 1)[1]).tanh(),
            self.phone_gates(history.transpose(0, 1)[1:]),
            2 * self.keys(annotations),
            self.context_gates(annotations),
            batch.source_bias,
            self.recurrent.weight,
            4 * self.score,
        )
        with torch.autocast(self.device.type, enabled=False):
            states, attention = Decoder.apply(*(tensor.float() for tensor in inputs))
        states, attention = states.transpose(0, 1), attention.transpose(0, 1).contiguous()
        readout = self.readout(torch.cat((self.dropout(states), history), 2))
        first, second = readout.baddbmm(attention, self.context_readout(annotations)).chunk(2, 2)
        maxout = first + (second - first).relu()
        return Output(log_likelihood(self.output(maxout), batch), attention[:, None])


class Decoder(torch.autograd.Function):
    """The attentional LSTM, with its gradient by hand.

    Autograd spends most of its time here on bookkeeping. By hand, the backward loop keeps only
    what depends on the next step, and the rest is done for all steps at once. Where the model has
    tanh(x), this has 2 sigmoid(x) - 1: the same function up to the weights' scale, and faster.
    """

    @staticmethod
    def forward(
        ctx: Any,
        first_state: Tensor,  # [B, D]
        phone_gates: Tensor,  # [T - 1, B, 4D]
        keys: Tensor,  # [B, S, D]
        values: Tensor,  # [B, S, 4D] what each word adds to the gates
        bias: Tensor,  # [B, S]
        recurrent: Tensor,  # [5D, D]
        score: Tensor,  # [D]
    ) -> tuple[Tensor, Tensor]:
        """The state before each phone [T, B, D], and its attention [T, B, S]."""
        steps, (count, width, size) = len(phone_gates) + 1, keys.shape
        states, cells = keys.new_zeros(2, steps, count, size)
        squashed = keys.new_empty(steps - 1, count, size)
        hidden = keys.new_empty(steps, count, width, size)
        attention = keys.new_empty(steps, count, 1, width)
        gates = phone_gates.clone(memory_format=torch.contiguous_format)
        states[0] = first_state
        to_gates, to_query = (part.T.contiguous() for part in recurrent.split(4 * size))
        h, c, s, a, e, g = (x.unbind() for x in (states, cells, squashed, attention, hidden, gates))
        admit, keep, show, new = (part.unbind() for part in gates.chunk(4, 2))
        for t in range(steps):
            torch.add(keys, (h[t] @ to_query)[:, None], out=e[t]).sigmoid_()
            torch.softmax((e[t] @ score).add_(bias)[:, None], 2, out=a[t])
            if t + 1 < steps:
                g[t].addmm_(h[t], to_gates)[:, None].baddbmm_(a[t], values).sigmoid_()
                torch.mul(keep[t], c[t], out=c[t + 1]).sub_(admit[t])
                torch.sigmoid(c[t + 1].addcmul_(admit[t], new[t], value=2) * 2, out=s[t])
                torch.addcmul(-show[t], show[t], s[t], value=2, out=h[t + 1])
        ctx.save_for_backward(
            values, recurrent, score, states, cells, squashed, hidden, attention, gates
        )
        return states.clone(), attention.squeeze(2).clone()

    @staticmethod
    def backward(ctx: Any, d_states: Tensor, d_attention: Tensor) -> tuple[Tensor | None, ...]:
        values, recurrent, score, states, cells, squashed, hidden, attention, gates = (
            ctx.saved_tensors
        )
        steps, count, _, size = hidden.shape
        admit, keep, show, new = gates.chunk(4, 2)
        # Local derivatives, which the loop scales in place by what flows back from later steps.
        d_gates = torch.cat((2 * new - 1, cells[:-1], 2 * squashed - 1, 2 * admit), 2)
        d_gates.mul_(_slope(gates))
        cell_slope = (4 * show * _slope(squashed)).unbind()
        hidden_slope = _slope(hidden)
        d_states = d_states.clone(memory_format=torch.contiguous_format)
        d_scores = d_attention.clone(memory_format=torch.contiguous_format)[:, :, None]
        d_queries = hidden.new_empty(steps, count, 1, size)
        to_gates, to_query = recurrent.split(4 * size)
        to_query, transposed = score[:, None] * to_query, values.mT.contiguous()
        dh, dg, da, dq, a, e, kept = (
            x.unbind()
            for x in (d_states, d_gates, d_scores, d_queries, attention, hidden_slope, keep)
        )
        dc = torch.zeros_like(dh[0])
        for t in reversed(range(steps)):
            if t + 1 < steps:
                dc.addcmul_(dh[t + 1], cell_slope[t])
                dg[t].mul_(torch.cat((dc, dc, dh[t + 1], dc), 1))
                dc.mul_(kept[t])
                dh[t].addmm_(dg[t], to_gates)
                da[t].baddbmm_(dg[t][:, None], transposed)
            da[t].mul_(a[t]).addcmul_(a[t], da[t].sum(2, keepdim=True), value=-1)
            dh[t].addmm_(torch.bmm(da[t], e[t], out=dq[t]).squeeze(1), to_query)
        d_recurrent = (
            d_gates.flatten(0, 1).T @ states[:-1].flatten(0, 1),
            (d_queries.flatten(0, 2) * score).T @ states.flatten(0, 1),
        )
        return (
            dh[0],
            d_gates,
            hidden_slope.mul_(d_scores.mT).sum(0) * score,
            attention[:-1, :, 0].permute(1, 2, 0).contiguous() @ d_gates.transpose(0, 1),
            None,
            torch.cat(d_recurrent),
            d_scores.flatten() @ hidden.flatten(0, 2),
        )


def _slope(sigmoid: Tensor) -> Tensor:
    return torch.addcmul(sigmoid, sigmoid, sigmoid, value=-1)
