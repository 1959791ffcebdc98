from dataclasses import replace

import numpy as np
import pytest

from lexiseg import formats
from lexiseg.runs.run import Run
from lexiseg.scoring.alignment import segment_alignments
from lexiseg.scoring.scores import score
from lexiseg.segmentation import Alignments, Segmentation


@pytest.fixture(scope="session")
def make_run():
    """A run that found the words of `found`. Word i is aligned with translation word i."""

    def make_run(found, translations=None, *, reference=None, confidence=None, **fields):
        dataset = formats.from_strings(found, translations, formats.ReadOptions(spaces="words"))
        corpus, ends = dataset.corpus, dataset.reference.ends
        gold = reference and formats.from_strings(
            reference, None, formats.ReadOptions(spaces="words")
        )
        dataset = replace(dataset, reference=gold and gold.reference)
        segmentation = Segmentation(ends)
        if translations:
            matrices = []
            for cuts, words in zip(
                np.split(ends, corpus.offsets[1:-1]), corpus.translations, strict=True
            ):
                columns = np.minimum(np.cumsum(cuts) - cuts, len(words))
                matrices.append(np.eye(len(words) + 1)[columns])
            segmentation = segment_alignments(corpus, Alignments.from_matrices(matrices), ends)
        if confidence:
            fields["confidence"] = np.array(
                [confidence.get(form, 1) for form in corpus.forms(ends)], "f"
            )
        segmentation = replace(segmentation, **fields)
        config = {"arch": {"name": "toy"}, "condition": "bilingual", "seed": 0, "versions": {}}
        return Run(dataset, segmentation, config, score(dataset, segmentation), {})

    return make_run
