"""The networks as segmenters: training, stopping, resuming and applying."""

import signal
from dataclasses import replace

import numba
import numpy as np
import pytest
import torch

from lexiseg import corpora
from lexiseg.corpus import Corpus
from lexiseg.dataset import Dataset, Reference
from lexiseg.errors import LexisegError
from lexiseg.scoring.ane import corpus_ane
from lexiseg.scoring.scores import score
from lexiseg.segmentation import Job
from lexiseg.segmenters.neural import segmenter
from lexiseg.segmenters.neural.data import Pairs
from lexiseg.segmenters.neural.decoding import decode
from lexiseg.segmenters.neural.metrics import CorpusEntropy, SegmentationScores


class Log(list):
    """An observer, which can stand in for Ctrl-C at one epoch."""

    def __init__(self, interrupt_at=None):
        self.interrupt_at = interrupt_at

    def __call__(self, epoch, figures, segmentation):
        if epoch == self.interrupt_at:
            raise KeyboardInterrupt
        self.append((epoch, figures, segmentation))

    @property
    def epochs(self):
        return [epoch for epoch, _, _ in self]


def same(one, other):
    return np.array_equal(one.alignments.values, other.alignments.values)


def test_training_lowers_the_loss_and_a_seed_repeats(name, tiny, toy):
    corpus, log = toy(32)[0], Log()
    first = tiny(name, epochs=3).fit(corpus, Job(observer=log))
    assert log.epochs == [1, 2, 3] and log[-1][1]["loss"] < log[0][1]["loss"]
    assert same(first, tiny(name, epochs=3).fit(corpus, Job()))
    assert not same(first, tiny(name, epochs=3).fit(corpus, Job(seed=1)))


def test_the_number_of_cores_does_not_change_the_result(name, tiny, toy, monkeypatch):
    found = []
    for cores in (1, 3):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", cores)
        found.append(tiny(name).fit(toy(32)[0], Job()))
    assert same(*found)


def test_mixed_precision_trains_on_any_cpu(name, tiny, toy):
    log = Log()
    found = tiny(name, trainer={"precision": "bf16-mixed"}).fit(toy(16)[0], Job(observer=log))
    assert log[-1][1]["loss"] < log[0][1]["loss"]
    assert found.alignments.matrix(0).sum(1) == pytest.approx(1, abs=0.02)


def test_the_hmm_finds_words_in_the_demo_corpus(tiny):
    demo = corpora.load("demo")
    found = tiny("hmm", size=32, batch_size=32, epochs=8, warmup_steps=20).fit(demo.corpus, Job())
    assert score(demo, found)["token_fscore"] > 0.5


def test_untranslated_and_very_long_utterances_get_whole_matrices(name, tiny):
    utterances = [list("ab"), list("a"), list("abc" * 140), list("cab")]
    corpus = Corpus.from_phones(utterances, [[], ["x"], ["x", "y", "z"], ["y"]])
    alignments = tiny(name, epochs=1).fit(corpus, Job()).alignments
    matrices = [alignments.matrix(index) for index in range(4)]
    assert [matrix.shape for matrix in matrices] == [(2, 1), (1, 2), (420, 4), (3, 2)]
    for matrix in matrices:
        assert matrix.sum(1) == pytest.approx(1, abs=1e-4)


def test_a_restored_model_repeats_its_result_and_takes_unseen_symbols(name, tiny, toy, tmp_path):
    corpus, model = toy(16)[0], tiny(name)
    found = model.fit(corpus, Job())
    np.savez(tmp_path / "model.npz", **model.state())
    restored = tiny(name)
    restored.restore(dict(np.load(tmp_path / "model.npz", allow_pickle=False)))
    assert same(found, restored.apply(corpus, Job()))
    new = Corpus.from_phones([list("katʘʘ"), list("dog")], [["chat", "inconnu"], []])
    applied = restored.apply(new.with_inventory(corpus.inventory), Job())
    assert applied.alignments.matrix(0).sum(1) == pytest.approx(np.ones(5), abs=1e-4)
    assert applied.ends[[4, 7]].all()


@pytest.mark.parametrize("rule", ["lowest_ane", "last_layer"])
def test_head_selection(rule, tiny, toy):
    corpus, model = toy(16)[0], tiny("transformer", head=rule)
    found = model.fit(corpus, Job())
    heads = decode(model.network, Pairs(corpus, model.words, model.phones), 8).heads
    expected = {
        "lowest_ane": min(heads, key=corpus_ane).values,
        "last_layer": (heads[-2].values + heads[-1].values) / 2,
    }
    assert found.alignments.values == pytest.approx(expected[rule])


@pytest.mark.parametrize("signal_name", ["ane", "validation_loss"])
def test_it_stops_early_and_the_best_epoch_segments(signal_name, tiny, toy):
    log = Log()
    settings = {"stop_on": signal_name, "patience": 2, "burn_in": 0, "learning_rate": 0.2}
    found = tiny("rnn", epochs=60, **settings).fit(toy(24)[0], Job(observer=log))
    epoch, _, best = min(log, key=lambda entry: entry[1][signal_name])
    assert log.epochs[-1] == epoch + 2 < 60
    assert same(found, best) and found.diagnostics["best_epoch"] == epoch


def test_it_neither_stops_nor_chooses_during_the_burn_in(tiny, toy):
    log = Log()
    frozen = {"learning_rate": 0, "word_learning_rate": 0}
    model = tiny("rnn", epochs=10, patience=1, burn_in=0.5, **frozen)
    assert model.fit(toy(8)[0], Job(observer=log)).diagnostics["best_epoch"] == 5
    assert log.epochs[-1] == 6


@pytest.mark.parametrize(
    ("trainer", "epochs"),
    [({"max_epochs": 5, "check_val_every_n_epoch": 2}, [2, 4, 5]), ({"max_steps": 1}, [1])],
)
def test_trainer_settings_apply_and_the_last_epoch_is_evaluated(trainer, epochs, tiny, toy):
    log, steps = Log(), []
    job = Job(observer=log, progress=lambda _, *step: steps.append(step))
    tiny("rnn", patience=9, trainer=trainer).fit(toy(16)[0], job)
    assert log.epochs == epochs and steps[-1][0] == steps[-1][1] == len(steps)


def test_sizes_and_epochs_follow_the_corpus(tiny, toy, monkeypatch):
    settings = {"size": {"small": 4, "large": 6}, "epochs": {"small": 1, "large": 2}, "patience": 9}
    monkeypatch.setattr(segmenter, "STRETCH_BELOW", 12)
    monkeypatch.setattr(segmenter, "LARGE_FROM", 16)
    for count, size, epochs in ((4, 4, 3), (15, 4, 1), (16, 6, 2)):
        model, restored, log = tiny("rnn", **settings), tiny("rnn", **settings), Log()
        model.fit(toy(count)[0], Job(observer=log))
        restored.restore(model.state())
        assert (restored.network.words.embedding_dim, log.epochs[-1]) == (size, epochs)


def test_an_interrupted_run_resumes_to_the_same_result(name, tiny, toy, tmp_path):
    corpus, job, log = toy(24)[0], Job(checkpoints=tmp_path / "first"), Log()
    handler = signal.getsignal(signal.SIGINT)
    with pytest.raises(KeyboardInterrupt):
        tiny(name, epochs=4).fit(corpus, replace(job, observer=Log(interrupt_at=3)))
    assert signal.getsignal(signal.SIGINT) is handler
    moved = job.checkpoints.rename(tmp_path / "moved")
    assert torch.load(moved / "last.ckpt", weights_only=True)["global_step"] == 6
    resumed = tiny(name, epochs=4).fit(corpus, Job(observer=log, checkpoints=moved))
    whole = Log()
    assert same(resumed, tiny(name, epochs=4).fit(corpus, Job(observer=whole)))
    assert log.epochs == [3, 4] and same(log[-1][2], whole[-1][2])


@pytest.mark.parametrize("settings", [{}, {"epochs": 60, "learning_rate": 0.2, "burn_in": 0}])
def test_a_run_that_had_ended_trains_no_further(settings, tiny, toy, tmp_path):
    corpus, log = toy(24)[0], Log()
    first = tiny("rnn", **settings).fit(corpus, Job(checkpoints=tmp_path))
    again = tiny("rnn", **settings).fit(corpus, Job(observer=log, checkpoints=tmp_path))
    assert not log and same(first, again)


def test_the_checkpoint_of_another_run_is_not_resumed(tiny, toy, tmp_path):
    tiny("rnn").fit(toy(8)[0], Job(checkpoints=tmp_path))
    other = toy(8, seed=1)[0]
    assert same(tiny("rnn").fit(other, Job(checkpoints=tmp_path)), tiny("rnn").fit(other, Job()))


def test_a_damaged_checkpoint_means_a_fresh_start(tiny, toy, tmp_path):
    corpus, job, file = toy(8)[0], Job(checkpoints=tmp_path), tmp_path / "last.ckpt"
    first = tiny("rnn").fit(corpus, job)
    file.write_bytes(file.read_bytes()[:5000])
    assert same(first, tiny("rnn").fit(corpus, job))


def test_training_leaves_no_trace(tiny, toy, tmp_path, monkeypatch, capfd, caplog, recwarn):
    monkeypatch.chdir(tmp_path)
    random_state, terminate, handlers = torch.get_rng_state(), signal.getsignal(signal.SIGTERM), []
    job = Job(observer=lambda *_: handlers.append(signal.getsignal(signal.SIGTERM)))
    tiny("rnn").fit(toy(8)[0], job)
    assert not list(tmp_path.iterdir()) and capfd.readouterr() == ("", "")
    assert not caplog.records and not recwarn.list
    assert torch.equal(torch.get_rng_state(), random_state) and set(handlers) == {terminate}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"head": "first"}, "lowest_ane"),
        ({"dropout": 2}, "dropout"),
        ({"size": 7}, "multiple"),
        ({"trainer": {"max_epoch": 1}}, "max_epoch"),
        ({"trainer": {"accelerator": "abacus"}}, "abacus"),
        ({"trainer": {"precision": 64}}, "precision"),
        ({"learning_rate": 1e30}, "diverged"),
    ],
)
def test_bad_settings_get_one_clear_line(settings, message, tiny, toy):
    with pytest.raises(LexisegError, match=message):
        tiny("transformer", **settings).fit(toy(8)[0], Job())


def test_a_corpus_without_translations_is_refused(tiny):
    with pytest.raises(LexisegError, match="translations"):
        tiny("rnn").fit(Corpus.from_phones([list("abc")]), Job())


def test_the_metrics_agree_with_the_scoring_code(tiny, toy):
    corpus, ends = toy(16)
    dataset = Dataset("toy", corpus, (), Reference(ends))
    found = tiny("rnn").fit(corpus, Job())
    wrapped = SegmentationScores()(dataset, found)
    assert {key: value.item() for key, value in wrapped.items()} == score(dataset, found)
    assert CorpusEntropy()(found.alignments).item() == pytest.approx(corpus_ane(found.alignments))
