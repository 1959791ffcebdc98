"""The project's scores as torchmetrics. The arithmetic stays in `lexiseg.scoring`."""

from __future__ import annotations

import torch
from torch import Tensor
from torchmetrics import Metric

from lexiseg.dataset import Dataset
from lexiseg.scoring.ane import corpus_ane
from lexiseg.scoring.scores import score
from lexiseg.segmentation import Alignments, Segmentation


class CorpusEntropy(Metric):
    """Corpus ANE of all the alignments given so far."""

    higher_is_better = False
    full_state_update = False
    total: Tensor
    sentences: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.add_state("total", torch.tensor(0.0, dtype=torch.float64), "sum")
        self.add_state("sentences", torch.tensor(0), "sum")

    def update(self, alignments: Alignments) -> None:
        translated = int((alignments.columns > 1).sum())
        self.total += corpus_ane(alignments) * translated
        self.sentences += translated

    def compute(self) -> Tensor:
        return self.total / self.sentences.clamp(min=1)


class SegmentationScores(Metric):
    """Every score of `metrics.json`, averaged over the given segmentations of one dataset."""

    full_state_update = False
    rows: list[Tensor]

    def __init__(self) -> None:
        super().__init__()
        self.add_state("rows", [], None)
        self._names: list[str] = []

    def update(self, dataset: Dataset, segmentation: Segmentation) -> None:
        scores = score(dataset, segmentation)
        self._names = list(scores)
        self.rows.append(torch.tensor(list(scores.values()), dtype=torch.float64))

    def compute(self) -> dict[str, Tensor]:
        return dict(zip(self._names, torch.stack(self.rows).mean(0), strict=True))
