"""A neural hidden Markov model whose state is the translation word behind each phone."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from lexiseg.segmenters.neural.base import Aligner, Output, Recipe
from lexiseg.segmenters.neural.data import Batch
from lexiseg.segmenters.neural.layers import Encoder, cell_chances, lstm_states


class HMM(Aligner):
    """Before each phone the state stays, or jumps to a word drawn from the attention."""

    def __init__(self, words: int, phones: int, recipe: Recipe) -> None:
        super().__init__(words, phones, recipe)
        size = recipe.size
        self.encoder = Encoder(size)
        self.decoder = nn.LSTM(size, size, batch_first=True)
        self.from_word = nn.Linear(2 * size, 2 * size)
        self.from_history = nn.Linear(size, 2 * size)
        self.leave = nn.Linear(size, 1)
        self.output = nn.Linear(size, self.phones.num_embeddings)

    def factors(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        """[B, T, S] each: the chance that a word emits the phone, is left, and is jumped to."""
        annotations = self.dropout(self.encoder(self.dropout(self.words(batch.source)), batch))
        states = self.dropout(lstm_states(self.decoder, self.dropout(self.phones(batch.history))))
        word, key = self.from_word(annotations).chunk(2, 2)
        history, query = self.from_history(states).chunk(2, 2)
        cells = (history[:, :, None] + word[:, None]).relu_()
        emit = cell_chances(self.output(cells), batch)
        leave = self.leave(cells).squeeze(3).sigmoid()
        enter = batch.source_bias[:, None].baddbmm(query, key.mT, alpha=key.shape[2] ** -0.5)
        return emit, leave, enter.softmax(2)

    def forward(self, batch: Batch) -> Output:
        emit, leave, enter = self.factors(batch)
        return Output(forward_algorithm(emit, 1 - leave, leave, enter), enter[:, None])

    def alignments(self, batch: Batch) -> Tensor:
        return self.decode(batch)[0]

    def decode(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The posteriors of each state and of a change of state, given the whole sentence.

        A factor's posterior is the likelihood's derivative by its logarithm, so autograd stands
        in for the backward algorithm.
        """
        emit, leave, enter = (factor.detach().float() for factor in self.factors(batch))
        with torch.enable_grad():
            inputs = emit.clone().requires_grad_(), (1 - leave).requires_grad_()
            total = forward_algorithm(*inputs, leave, enter)[batch.target_mask].sum()
            by_emit, by_stay = torch.autograd.grad(total, inputs)
        # A jump to the same word is no cut: where attention is sure, it equals staying.
        unchanged = (by_stay * (1 - leave + leave * enter)).sum(2)
        return (by_emit * emit).clamp(0, 1)[:, None], (1 - unchanged).clamp(0, 1)


def forward_algorithm(emit: Tensor, stay: Tensor, leave: Tensor, enter: Tensor) -> Tensor:
    """[B, T] the log probability of each phone given those before it, over all paths."""
    stays, leaves, enters = (x.unbind(1) for x in (stay * emit, leave, enter * emit))
    joint = enters[0]
    totals = [joint.sum(1, keepdim=True)]
    for stay, left, entered in zip(stays[1:], leaves[1:], enters[1:], strict=True):
        belief = joint / totals[-1]
        joint = torch.addcmul(belief * stay, (belief * left).sum(1, keepdim=True), entered)
        totals.append(joint.sum(1, keepdim=True))
    return torch.cat(totals, 1).log()
