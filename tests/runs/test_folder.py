import dataclasses
import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import lexiseg
from lexiseg import pipeline
from lexiseg.corpus import Corpus
from lexiseg.dataset import Dataset, Intervals, Reading, Reference, Utterance
from lexiseg.errors import LexisegError
from lexiseg.runs.folder import check_output, is_finished, read_run, write_run
from lexiseg.runs.run import FORMAT_VERSION, Run
from lexiseg.segmentation import Alignments, Segmentation
from lexiseg.segmenters import settings_for


def full_run(seed=0):
    """Every optional field is filled in."""
    corpus = Corpus.from_phones([["tʰ", "a", "k", "a"], ["k", "a"]], [["rain", "falls"], []])
    corpus = dataclasses.replace(corpus, word_list=((1, 0),))
    ends = np.array([0, 1, 0, 1, 0, 1], bool)
    timed = Intervals(np.array([0, 1]), np.array([[0, 0.4], [0.4, 0.6]]), ("tʰaka", ""))
    dataset = Dataset(
        name="rain",
        corpus=corpus,
        utterances=(
            Utterance("u\t1", "Tʰaka!", "Rain falls", "A", 0.0, 0.4, "rain.eaf", "a1"),
            Utterance("u2", "ka"),
        ),
        reference=Reference(
            ends, (("tʰ", "a"), ("k", "a", "t"), ("k",)), ((0,), (0, 1), ()), timed
        ),
        spans=np.array([[0, 2], [2, 3], [3, 4], [4, 5], [0, 1], [1, 2]], np.int32),
        times=np.stack([np.arange(6), np.arange(1, 7)], axis=1) / 10,
        silences=timed,
        reading=Reading("summary", ("detail",), ("problem",), {"digraphs": ["ng"]}),
    )
    segmentation = Segmentation(
        ends,
        end_probability=ends.astype(np.float32),
        confidence=np.array([0.5, 0.25, 1], np.float32),
        type_confidence=np.array([0.5, 0.75, 0.75], np.float32),
        underlying=(("tʰ", "a"), ("k", "a", "t"), ("k", "a")),
        aligned=np.array([0, 1, 0], np.int32),
        alignments=Alignments.from_matrices([np.full((4, 3), 1 / 3), np.ones((2, 1))]),
        diagnostics={"d": np.float32(1.5)},
        tables={"weights": [{"constraint": "*CC", "weight": -1.0}]},
    )
    config = {"format_version": FORMAT_VERSION, "arch": {"name": "tp"}, "seed": seed}
    model = {"counts": np.arange(3), "names": np.array(["á", "b"])}
    return Run(dataset, segmentation, config, {"ane": 0.5}, model, {"rain.eaf": b"<x/>"})


def plain(value):
    if dataclasses.is_dataclass(value):
        return {f.name: plain(getattr(value, f.name)) for f in dataclasses.fields(value)}
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return (value.dtype, value.tolist()) if isinstance(value, np.ndarray) else value


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture
def folder(tmp_path):
    write_run(full_run(), tmp_path / "run", "<p>report")
    return tmp_path / "run"


def test_every_field_comes_back(folder):
    assert plain(read_run(folder)) == plain(full_run())


def test_a_folder_of_format_1_opens_in_every_release(tmp_path):
    """These folders were written by the first release. Never write them again."""
    stored = Path(__file__).parent / "format-1"
    expected = dataclasses.replace(full_run(), config=full_run().config | {"format_version": 1})
    assert plain(read_run(stored / "every-field")) == plain(expected)
    result = lexiseg.load(stored / "trained")
    assert result.segmented == ["ka lu mitʰa són obe re", "nasón obe re", "bere kalu"]
    assert result.apply(["Sónobere, kaluzi!"]).segmented == ["són obe re ka luzi"]
    [copy] = result.export("eaf", tmp_path)
    assert "lexiseg-words@tx@Ben" in copy.read_text("utf-8")
    assert lexiseg.load(result.save(tmp_path / "again")).segmented == result.segmented


def test_a_cascade_of_format_1_segments_new_text():
    result = lexiseg.load(Path(__file__).parent / "format-1" / "cascade")
    assert result.apply(["berekalu"], ["runs dog"]).segmented == ["bere kalu"]


def test_the_readable_files(folder):
    def lines(name):
        return (folder / name).read_text("utf-8").splitlines()

    assert lines("segmented.txt") == ["tʰa ka", "ka"]
    assert lines("underlying.txt") == ["tʰa kat", "ka"]
    assert lines("words.tsv")[2] == '"u\t1"\t2\t4\tka\tkat\tfalls\t0.25\t0.2\t0.4'
    assert lines("lexicon.tsv") == [
        "form\tcount\tconfidence\ttranslations",
        "ka\t2\t0.75\tfalls",
        "tʰa\t1\t0.5\train",
    ]
    assert lines("weights.tsv") == ["constraint\tweight", "*CC\t-1.0"]


def test_undefined_metrics_leave_valid_json(tmp_path):
    write_run(dataclasses.replace(full_run(), metrics={"a": 1.0, "b": np.nan}), tmp_path, "")
    assert json.loads((tmp_path / "metrics.json").read_text()) == {"a": 1.0}


def test_pickles_are_neither_written_nor_read(folder, tmp_path):
    objects = {"x": np.array([{}], object)}
    with pytest.raises(TypeError, match="pickled"):
        write_run(dataclasses.replace(full_run(), model=objects), tmp_path / "other", "")
    np.savez(folder / "data" / "model.npz", **objects)
    with pytest.raises(LexisegError, match="damaged"):
        read_run(folder)


@pytest.mark.parametrize("name", ["config.yaml", "metrics.json", "data/dataset.npz"])
@pytest.mark.parametrize("keep", [0, 5])
def test_a_cut_off_file_gets_one_line(folder, name, keep):
    (folder / name).write_bytes((folder / name).read_bytes()[:keep])
    with pytest.raises(LexisegError, match="damaged") as error:
        read_run(folder)
    assert "\n" not in str(error.value)


def test_a_newer_format_is_refused(folder):
    (folder / "config.yaml").write_text(f"format_version: {FORMAT_VERSION + 1}")
    with pytest.raises(LexisegError, match="newer"):
        read_run(folder)


def test_a_model_is_rebuilt_by_name_with_defaults_for_new_settings():
    corpus = Corpus.from_phones(["kalumakalu", "makalutima", "timakalu"])
    dataset = Dataset("tiny", corpus, tuple(map(Utterance, "123")))
    run = pipeline.train(dataset, settings_for("tp"))
    assert "_target_" not in run.config["arch"]
    run.config["arch"] = {"name": "tp", "_target_": "no.such.Module", "retired": 1}
    assert pipeline.apply(run, dataset).forms == run.forms


def test_an_occupied_folder_is_refused(folder, tmp_path):
    with pytest.raises(LexisegError, match="--overwrite"):
        check_output(folder)
    with pytest.raises(LexisegError, match="--overwrite"):
        write_run(full_run(1), folder, "")
    with pytest.raises(LexisegError, match="is an input"):
        check_output(folder, overwrite=True, inputs=[folder / "segmented.txt"])
    with pytest.raises(LexisegError, match="not a run"):
        check_output(tmp_path, overwrite=True)
    with pytest.raises(LexisegError, match="is a file"):
        check_output(folder / "words.tsv" / "below")


def test_a_file_that_appears_during_training_is_not_replaced(tmp_path):
    (tmp_path / "lexicon.tsv").write_text("mine")
    with pytest.raises(LexisegError, match="in the way"):
        write_run(full_run(), tmp_path, "")
    assert contents(tmp_path) == {Path("lexicon.tsv"): b"mine"}


def test_overwriting_replaces_the_run_and_keeps_other_files(folder):
    (folder / "notes.txt").write_text("mine")
    run = full_run(1)
    run = dataclasses.replace(run, segmentation=Segmentation(run.segmentation.ends))
    write_run(run, folder, "", overwrite=True)
    assert read_run(folder).config["seed"] == 1
    assert (folder / "notes.txt").read_text() == "mine"
    assert not (folder / "weights.tsv").exists() and not (folder / "underlying.txt").exists()
    assert list(folder.parent.iterdir()) == [folder]


def interrupt(patch, step, fault):
    """Call `fault` in place of the `step`th opening or renaming of a file."""
    steps = iter(range(10_000))
    for real in (Path.open, Path.rename):

        def faulty(*arguments, real=real, **keywords):
            return fault() if next(steps) == step else real(*arguments, **keywords)

        patch.setattr(Path, real.__name__, faulty)


@pytest.mark.parametrize("replacing", [False, True])
@pytest.mark.parametrize("error", [KeyboardInterrupt(), OSError(errno.ENOSPC, "No space left")])
def test_a_fault_at_any_step_leaves_things_as_they_were(tmp_path, monkeypatch, error, replacing):
    def fault():
        raise error

    folder = tmp_path / "run"
    if replacing:
        write_run(full_run(), folder, "")
    before = contents(tmp_path)
    for step in range(100):
        try:
            with monkeypatch.context() as patch:
                interrupt(patch, step, fault)
                write_run(full_run(1), folder, "", overwrite=True)
            break
        except (KeyboardInterrupt, LexisegError):
            assert contents(tmp_path) == before
            assert folder.exists() == replacing
    assert step > 10
    assert read_run(folder).config["seed"] == 1


KILLED_AT_EACH_STEP = """
import os, pathlib, runpy, signal, sys
import pytest
tests = runpy.run_path(sys.argv[1])
for step, folder in enumerate(sys.argv[2:]):
    if not os.fork():
        tests["interrupt"](pytest.MonkeyPatch(), step, lambda: os.kill(os.getpid(), signal.SIGKILL))
        tests["write_run"](tests["full_run"](1), pathlib.Path(folder), "", overwrite=True)
        os._exit(0)
    os.wait()
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize("replacing", [False, True])
def test_a_kill_at_any_step_leaves_only_whole_runs(tmp_path, replacing):
    folders = [tmp_path / str(step) / "run" for step in range(25)]
    for folder in folders if replacing else ():
        write_run(full_run(), folder, "")
    subprocess.run([sys.executable, "-c", KILLED_AT_EACH_STEP, __file__, *folders], check=True)
    outcomes = []
    for folder in folders:
        runs = [read_run(path) for path in folder.parent.rglob("*") if is_finished(path)]
        assert all(plain(run) == plain(full_run(run.config["seed"])) for run in runs)
        outcomes.append([run.config["seed"] for run in runs])
        check_output(folder, overwrite=replacing or bool(runs))
        write_run(full_run(2), folder, "", overwrite=True)
        assert not list(folder.glob(".*"))
    assert set(map(tuple, outcomes)) == {(0,) if replacing else (), (1,)}


def test_checkpoints_last_until_the_run_is_finished(tmp_path):
    (tmp_path / "checkpoints").mkdir()
    check_output(tmp_path)
    write_run(full_run(), tmp_path, "")
    assert is_finished(tmp_path) and not (tmp_path / "checkpoints").exists()
