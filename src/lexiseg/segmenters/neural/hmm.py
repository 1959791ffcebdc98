"""A neural hidden Markov model whose state is the translation word behind each phone."""

from __future__ import annotations

import torch
from torch import Tensor, nn

from lexiseg.segmenters.neural.base import Aligner, Output, Recipe
from lexiseg.segmenters.neural.data import Batch
from lexiseg.segmenters.neural.layers import Encoder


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
        states = self.dropout(self.decoder(self.dropout(self.phones(batch.history)))[0])
        word, key = self.from_word(annotations).chunk(2, 2)
        history, query = self.from_history(states).chunk(2, 2)
        cells = (history[:, :, None] + word[:, None]).relu_()
        target = batch.target[:, :, None, None].expand(*cells.shape[:3], 1)
        emit = self.output(cells).softmax(3).gather(3, target).squeeze(3)
        leave = self.leave(cells).squeeze(3).sigmoid()
        enter = batch.source_bias[:, None].baddbmm(query, key.mT, alpha=key.shape[2] ** -0.5)
        # The floors leave some path open, however unlikely the phone.
        return emit + 1e-12, leave.clamp(min=1e-6), enter.softmax(2)

    def forward(self, batch: Batch) -> Output:
        emit, leave, enter = self.factors(batch)
        return Output(forward_algorithm(emit, leave, enter), enter[:, None])

    def alignments(self, batch: Batch) -> Tensor:
        return self.decode(batch)[0]

    def decode(self, batch: Batch) -> tuple[Tensor, Tensor]:
        """The posteriors of each state and of a jump, given the whole sentence.

        A factor's posterior is the likelihood's derivative by its logarithm, so autograd stands
        in for the backward algorithm.
        """
        emit, leave, enter = (factor.detach().float() for factor in self.factors(batch))
        with torch.enable_grad():
            steps = forward_algorithm(emit.requires_grad_(), leave, enter.requires_grad_())
            by_emit, by_enter = torch.autograd.grad(steps[batch.target_mask].sum(), (emit, enter))
        return (by_emit * emit.detach())[:, None], (by_enter * enter.detach()).sum(2)


def forward_algorithm(emit: Tensor, leave: Tensor, enter: Tensor) -> Tensor:
    """[B, T] the log probability of each phone given those before it, over all paths."""
    stays, leaves, enters = (x.unbind(1) for x in ((1 - leave) * emit, leave, enter * emit))
    joint = enters[0]
    totals = [joint.sum(1, keepdim=True)]
    for stay, left, entered in zip(stays[1:], leaves[1:], enters[1:], strict=True):
        belief = joint / totals[-1]
        joint = torch.addcmul(belief * stay, (belief * left).sum(1, keepdim=True), entered)
        totals.append(joint.sum(1, keepdim=True))
    return torch.cat(totals, 1).log()
