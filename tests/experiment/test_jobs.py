import json
import signal
from pathlib import Path

import pytest
import yaml

from lexiseg.errors import LexisegError
from lexiseg.evaluation.groups import find_groups
from lexiseg.runs.folder import read_config, read_run

NO_WANDB = ["wandb.mode=disabled"]


def problems():
    found = []
    find_groups(Path("outputs"), found)
    return [(problem.state, problem.cause) for problem in found]


def test_other_settings_get_other_folders_and_finished_jobs_are_skipped(train, finished, capsys):
    sweep = ("-m", "arch=tp", "arch.dependency=forward,mutual", "condition=bilingual,monolingual")
    train(*sweep, "seed=0")
    stamps = {path: path.stat().st_mtime_ns for path in Path("outputs").rglob("metrics.json")}
    assert len(stamps) == 4
    capsys.readouterr()
    train(*sweep, "seed=0-1", "wandb.group=another")
    assert "Jobs: 4 finished, 4 skipped." in capsys.readouterr().out
    assert all(path.stat().st_mtime_ns == stamp for path, stamp in stamps.items())
    assert sorted(read_config("outputs" / f)["seed"] for f in finished()) == [0] * 4 + [1] * 4
    assert len(find_groups(Path("outputs"), [])) == 4
    assert not problems()


def test_a_sweeps_settings_need_not_fit_the_default_model_or_corpus(train, finished):
    Path("a.txt").write_text("ba na\nna ba\n")
    sweep = ("arch=tp,tp", "arch.threshold=absolute", "corpus=file,file", "corpus.path=a.txt")
    train("-m", *sweep, defaults=NO_WANDB)
    [folder] = finished()
    assert read_config("outputs" / folder)["arch"]["threshold"] == "absolute"


def test_an_edit_to_the_text_or_to_its_gold_words_makes_a_new_run(train, finished):
    file, folder = Path("récit (1), l'été #2.txt"), "mes résultats, (1)"
    for text in ("bana kota\nkota\n", "bana kota\nkota\n", "ba na kota\nkota\n", "bana\nkota\n"):
        file.write_text(text)
        job = ("arch=tp", "corpus=file", f"corpus.path={file}", f"output_dir={folder}")
        train(*job, defaults=NO_WANDB)
    assert len(finished(folder)) == len(find_groups(Path(folder), [])) == 3


def test_a_failed_job_is_noted_and_the_others_finish(train, finished):
    with pytest.raises(LexisegError, match=r"^ZeroDivisionError: on cue \(the traceback is in"):
        train("-m", "arch=faulty", "seed=0-2")
    assert [folder.name for folder in finished()] == ["seed-0", "seed-2"]
    [(state, cause)] = problems()
    assert state == "failed" and "on cue" in cause
    [log] = Path("outputs").rglob("error.log")
    assert "faulty_models.py" in log.read_text()


def test_the_note_of_a_missing_file_goes_once_the_file_is_there(train):
    job = ("arch=tp", "corpus=file", "corpus.path=late.txt")
    with pytest.raises(LexisegError, match=r"late\.txt"):
        train(*job, defaults=NO_WANDB)
    assert [state for state, _ in problems()] == ["failed"]
    Path("late.txt").write_text("bana kota\n")
    train(*job, defaults=NO_WANDB)
    assert not problems()


def test_a_killed_job_resumes_with_its_curves(train, train_py, finished):
    job = ("arch=faulty", "arch.fault=die-once", "seed=1")
    assert train_py(*job).returncode == -signal.SIGKILL
    assert [state for state, _ in problems()] == ["unfinished"]
    train(*job)
    [folder] = ("outputs" / place for place in finished())
    assert json.loads((folder / "metrics.json").read_text())["first_step"] == 1
    curves = read_run(folder).segmentation.tables["curves"]
    assert [(point["step"], point["loss"]) for point in curves] == [(0, 1), (1, 1 / 2), (2, 1 / 3)]
    assert all(0 < point["boundary_all_fscore"] < 1 for point in curves)
    assert not problems() and not (folder / "checkpoints").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("arch=rn", "no arch 'rn'. Choose from: .*rnn"),
        ("arc=rnn", "no setting 'arc'"),
        ("arch=tp arch.treshold=absolute", "no setting 'arch.treshold'"),
        ("-m arch=tp,pauses trainer.max_epoch=1", "no setting 'trainer.max_epoch'"),
        ("arch=tp arch.threshold=low", "relative, absolute"),
        ("arch=tp seed=0-2", "Add -m"),
        ("arch=tp seed=one", "'seed' must be"),
        ("arch=tp condition=bi", "bilingual, monolingual"),
        ("arch=tp wandb.log_text=no", "true or false"),
        ("tp", "KEY=VALUE"),
        ("arch=tp corpus=file", "needs corpus.path"),
        ("arch=proportional corpus=file corpus.path=a.txt", "needs translations"),
    ],
)
def test_a_fault_gets_one_clear_line(train, arguments, message):
    Path("a.txt").write_text("bana kota\n")
    with pytest.raises(LexisegError, match=message) as error:
        train(*arguments.split(), defaults=NO_WANDB)
    assert "\n" not in str(error.value)


def test_an_output_folder_that_cannot_be_made_gets_one_line(train_py):
    Path("a.txt").touch()
    result = train_py("arch=tp", "output_dir=a.txt/runs")
    assert (result.returncode, result.stderr) == (1, "Error: a.txt/runs: Not a directory\n")


def test_the_settings_can_be_shown_without_running(train, capsys):
    train("arch=tp", "--cfg", "job")
    assert yaml.safe_load(capsys.readouterr().out)["arch"]["name"] == "tp"
    assert not Path("outputs").exists()
