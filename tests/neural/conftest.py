import numpy as np
import pytest

from lexiseg.corpus import Corpus
from lexiseg.segmenters import create, settings_for

LEXICON = {
    "chat": "kat",
    "chien": "dog",
    "voit": "siz",
    "mange": "munq",
    "le": "be",
    "poisson": "fywhr",
}


def _toy(count, seed=0):
    """Sentences translated word for word, and where their words end."""
    rng = np.random.default_rng(seed)
    words = list(LEXICON)
    translations = [rng.permutation(words)[: rng.integers(1, 5)].tolist() for _ in range(count)]
    spoken = [[LEXICON[word] for word in sentence] for sentence in translations]
    corpus = Corpus.from_phones([list("".join(sentence)) for sentence in spoken], translations)
    ends = np.zeros(len(corpus.phones), bool)
    ends[np.cumsum([len(word) for sentence in spoken for word in sentence]) - 1] = True
    return corpus, ends


def _tiny(name, **overrides):
    own = {"cnn": {"growth": 4}, "transformer": {"feed_forward": 8, "layers": 2}}.get(name, {})
    trainer = {"accelerator": "cpu", "check_val_every_n_epoch": 1} | overrides.pop("trainer", {})
    small = {"size": 8, "batch_size": 8, "epochs": 2, "warmup_steps": 2, "trainer": trainer}
    return create(settings_for(name, **small | own | overrides))


@pytest.fixture
def toy():
    return _toy


@pytest.fixture
def tiny():
    return _tiny


@pytest.fixture(params=["rnn", "cnn", "transformer", "hmm"])
def name(request):
    return request.param
