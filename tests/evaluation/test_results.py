import os
import weakref

import pytest

from lexiseg.evaluation import results as results_module
from lexiseg.evaluation.results import gather
from lexiseg.segmenters import settings_for


def leaning(*shares):
    """One utterance's matrix: each phone's weight on the first word, the rest on the second."""
    return [[[share, 1 - share, 0] for share in shares]]


def test_matrices_are_averaged_before_segmenting(save, tmp_path):
    # Each seed is faintly wrong about another phone, so neither finds a word alone.
    save("a", leaning(1, 0.4, 0, 0), seed=0)
    save("b", leaning(1, 1, 0.6, 0), seed=1)
    (result,), problems = gather(tmp_path)
    assert result.metrics["token_fscore"] == 1
    assert result.values("token_fscore") == [0, 0]
    assert not problems


def test_mean_and_deviation_are_of_single_seeds(save, tmp_path):
    save("a", ["ab cd"], seed=0)
    save("b", ["abcd"], seed=1)
    (result,), _ = gather(tmp_path)
    assert result.mean("token_fscore") == 0.5
    assert result.deviation("token_fscore") == pytest.approx(0.5**0.5)
    assert result.facts.floor["boundary_all_fscore"] == pytest.approx(0.8)


def test_other_settings_never_share_a_row(save, tmp_path):
    save("a", d=1.5, size=8, trainer={"max_epochs": 1})
    save("b", d=1.6, size=8, trainer={"max_epochs": 1}, seed=1)
    save("c", d=1.6, size=8, trainer={"max_epochs": 2}, seed=2)
    save("d", d=1.6, size=8, trainer={"max_epochs": 2}, seed=3)
    assert [(result.model, len(result.seeds)) for result in gather(tmp_path)[0]] == [
        ("tp d=1.5 trainer.max_epochs=1", 1),
        ("tp d=1.6 trainer.max_epochs=1", 1),
        ("tp d=1.6 trainer.max_epochs=2", 2),
    ]


@pytest.mark.parametrize(
    ("change", "label"),
    [
        ({"gold": ["ab ce"]}, "corpus_digest="),
        ({"gold": ["a bcd"]}, "reference_digest="),
        ({"gold": ["a b"], "config": {"corpus": {"name": "toy", "split": "dev"}}}, "split=dev"),
        ({"config": {"versions": {"lexiseg": "2"}}}, "version=2"),
        ({"config": {"guidance": {"listed_words": 3, "digest": "f"}}}, "listed_words=3"),
    ],
)
def test_rows_say_how_they_differ(save, tmp_path, change, label):
    save("a")
    save("b", seed=1, **change)
    labels = {f"{result.corpus} {result.model}" for result in gather(tmp_path)[0]}
    assert len(labels) == 2
    assert any(label in text for text in labels)
    assert all(text.count("=") <= 1 for text in labels)


def test_a_label_leaves_defaults_unsaid(save, tmp_path):
    usual = settings_for("maxent")
    save("a", arch="maxent", d=usual["d"], l1=usual["l1"])
    save("b", arch="maxent", d=9, l1=usual["l1"])
    save("c", arch="maxent", d=usual["d"], l1=9)
    assert [result.model for result in gather(tmp_path)[0]] == [
        "maxent",
        "maxent d=9",
        "maxent l1=9",
    ]


def test_settings_that_change_together_are_cut_short_but_for_the_spreadsheet(save, tmp_path):
    for number, (x, y) in enumerate([(1, 1), (1, 2), (2, 1)]):
        save(str(number), a=x, b=x, c=x, d=y)
    last = gather(tmp_path)[0][-1]
    assert (last.model, last.differences) == ("tp a=2 (+2) d=1", "a=2 b=2 c=2 d=1")


def test_library_versions_are_no_setting(save, tmp_path):
    save("a")
    save("b", seed=1, config={"versions": {"lexiseg": "1", "torch": "2"}})
    assert len(gather(tmp_path)[0]) == 1


def test_a_seed_counts_once_and_the_newest_run_wins(save, tmp_path):
    old = save("a", ["abcd"])
    os.utime(old / "config.yaml", (0, 0))
    (tmp_path / "latest").symlink_to(save("b"))
    (result,), (problem,) = gather(tmp_path)
    assert result.values("token_fscore") == [1]
    assert (problem.folder, problem.state) == (old, "repeated")


def test_bad_runs_are_named_and_cost_the_others_nothing(save, tmp_path):
    save("good")
    (save("arrays", seed=1) / "data/segmentation.npz").write_bytes(b"PK")
    (save("config", seed=2) / "config.yaml").write_text("format_version: 1")
    (save("metrics", seed=3) / "metrics.json").write_text('{"ane": "low"}')
    (save("missing", seed=4) / "metrics.json").unlink()
    longer = save(".other", gold=["ab cde"]) / "data/segmentation.npz"
    longer.replace(save("mixed", seed=5) / "data/segmentation.npz")
    for name, job in {"failed": "error: out of memory", "running": "seed: 1"}.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "job.yaml").write_text(job)
    (tmp_path / "killed/.partial-1").mkdir(parents=True)
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes/config.yaml").write_text("not: a run")

    (result,), problems = gather(tmp_path)
    assert list(result.seeds) == [0]
    assert {problem.folder.name: problem.state for problem in problems} == {
        **dict.fromkeys(["arrays", "config", "metrics", "missing", "mixed"], "damaged"),
        **dict.fromkeys(["running", "killed"], "unfinished"),
        "failed": "failed",
    }
    assert "out of memory" in [problem.cause for problem in problems]


def test_only_one_group_of_matrices_is_in_memory(save, tmp_path, monkeypatch):
    for size in range(3):
        for seed in range(2):
            save(f"{size}-{seed}", leaning(1, 1, 0, 0), size=size, seed=seed)
    save("single", leaning(1, 1, 0, 0), size=9)
    read_run, loaded, alive = results_module.read_run, [], []

    def watched(folder):
        run = read_run(folder)
        loaded.append(weakref.ref(run.segmentation.alignments.values))
        alive.append(sum(values() is not None for values in loaded))
        return run

    monkeypatch.setattr(results_module, "read_run", watched)
    gather(tmp_path)
    assert (len(alive), max(alive)) == (7, 2)
