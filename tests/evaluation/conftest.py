import numpy as np
import pytest

from lexiseg.corpus import Corpus
from lexiseg.dataset import Dataset, Reference, Utterance
from lexiseg.runs.folder import write_run
from lexiseg.runs.run import FORMAT_VERSION, Run, corpus_digest, reference_digest
from lexiseg.scoring.alignment import segment_alignments
from lexiseg.scoring.scores import score
from lexiseg.segmentation import Alignments, Segmentation


def cuts(lines):
    words = " ".join(lines).split()
    return np.array([i == len(word) for word in words for i in range(1, len(word) + 1)])


@pytest.fixture
def save(tmp_path):
    """Writes a run. `found` is its segmented lines, or an alignment matrix for each utterance."""

    def save(
        folder,
        found=None,
        *,
        gold=("ab cd",),
        translation=("x", "y"),
        underlying=None,
        corpus="toy",
        arch="tp",
        seed=0,
        metrics=None,
        config=None,
        **settings,
    ):
        text = Corpus.from_phones([s.replace(" ", "") for s in gold], [translation] * len(gold))
        utterances = tuple(Utterance(str(number)) for number in range(len(gold)))
        dataset = Dataset(corpus, text, utterances, Reference(cuts(gold), underlying))
        found = found or gold
        if isinstance(found[0], str):
            segmentation = Segmentation(cuts(found), underlying=underlying)
        else:
            matrices = Alignments.from_matrices([np.array(matrix) for matrix in found])
            segmentation = segment_alignments(text, matrices)
        config = {
            "format_version": FORMAT_VERSION,
            "corpus": {"name": corpus},
            "arch": {"name": arch, **settings},
            "condition": "bilingual",
            "seed": seed,
            "corpus_digest": corpus_digest(text),
            "reference_digest": reference_digest(dataset.reference),
            "versions": {"lexiseg": "1"},
        } | (config or {})
        metrics = score(dataset, segmentation) | {"seconds": 1.0} | (metrics or {})
        write_run(Run(dataset, segmentation, config, metrics, {}), tmp_path / folder, "")
        return tmp_path / folder

    return save
