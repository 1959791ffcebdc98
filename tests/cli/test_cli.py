import io
import os
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from lexiseg import pipeline
from lexiseg.cli import main
from lexiseg.cli.flags import parse_settings

TABLE = """id\ttranscription\ttranslation
1\tkalu mitʰa\tthe [/bold] dog :smile: sleeps
2\tsóno bere\tthe child runs
3\tkalu bere\tthe dog runs
"""
SEGMENT = ("segment", "text.tsv", "-o", "found")


@pytest.fixture(autouse=True)
def workplace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("text.tsv").write_text(TABLE, "utf-8")


@pytest.fixture
def lexiseg(capsys):
    def run(*arguments, status=0):
        with pytest.raises(SystemExit) as stop:
            main(arguments)
        printed = capsys.readouterr()
        assert stop.value.code == status, printed.err
        return printed.err if status else printed.out

    return run


def segmented(folder):
    return Path(folder, "segmented.txt").read_text("utf-8").splitlines()


def pipe(monkeypatch, data):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))


def imported_by(*arguments):
    command = [sys.executable, "-X", "importtime", "-m", "lexiseg", *arguments]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip() for line in log.splitlines()}


def test_commands_import_only_what_they_need():
    assert not imported_by("--help") & {"numba", "scipy", "lxml", "rich.console", "torch"}
    modules = imported_by(*SEGMENT, "--model", "tp")
    assert "lexiseg.pipeline" in modules
    assert not modules & {"torch", "hydra", "wandb", "matplotlib"}


def test_segment_tells_what_it_found_and_where_to_look(lexiseg):
    printed = lexiseg(*SEGMENT, "--model", "tp", "--set", "dependency=mutual", "--seed", "3")
    assert "3 utterances" in printed and "token F" in printed and "report.html" in printed
    assert Path("found/lexicon.tsv").read_text("utf-8").splitlines()[1].split()[0] in printed
    config = yaml.safe_load(Path("found/config.yaml").read_text("utf-8"))
    assert (config["seed"], config["arch"]["dependency"]) == (3, "mutual")


def test_the_default_model_and_the_short_flags(lexiseg):
    for flags, expected in (
        (["--fast"], {"name": "cascade", "fast": True}),
        (["--delete", "a"], {"name": "maxent", "delete": "a"}),
    ):
        lexiseg(*SEGMENT, "--overwrite", *flags)
        config = yaml.safe_load(Path("found/config.yaml").read_text("utf-8"))
        assert expected.items() <= config["arch"].items()


def test_text_is_never_markup(lexiseg):
    assert "the [/bold] dog :smile: sleeps" in lexiseg("inspect", "text.tsv")
    Path("signs.txt").write_text("[/b]a:x:\n")
    printed = lexiseg("segment", "signs.txt", "-o", "[red]", "--model", "pauses", "--symbols")
    assert "[/b]a:x:" in printed and "[red]" in printed


def test_the_loop_of_corrections(lexiseg):
    lexiseg(*SEGMENT, "--model", "pauses")
    Path("found/segmented.txt").write_text("ka lu mitʰa\nsónobere\nkalubere\n", "utf-8")
    again = ("segment", "text.tsv", "--model", "tp", "--known", "found/segmented.txt")
    assert "--changed-since" in lexiseg(*again, "-o", "all")
    assert segmented("all") == segmented("found")
    assert "1 in the input" in lexiseg(*again, "-o", "changed", "--changed-since", "found")
    assert segmented("changed")[0] == "ka lu mitʰa"
    assert "is an input" in lexiseg(*again, "-o", "found", "--overwrite", status=1)


def test_apply_and_export_need_only_the_run(lexiseg):
    lexiseg(*SEGMENT, "--model", "tp")
    Path("text.tsv").rename("new.tsv")
    Path("found").rename("moved")
    lexiseg("apply", "moved", "new.tsv", "-o", "applied")
    assert segmented("applied") == segmented("moved")
    assert "lexicon.lift" in lexiseg("export", "moved", "--to", "lift", "-o", "lexicon.lift")
    assert "input" in lexiseg("apply", "moved", "new.tsv", "-o", "moved", "--overwrite", status=1)


def test_score_has_the_layout_of_wordseg(lexiseg, monkeypatch):
    pipe(monkeypatch, "kalu mitʰa\nsónobere\nka lu bere\n".encode())
    rows = [line.split("\t") for line in lexiseg("score", "-", "text.tsv").splitlines()]
    assert [name for name, _ in rows] == [
        f"{unit}_{measure}"
        for unit in ("token", "type", "boundary_all", "boundary_noedge")
        for measure in ("precision", "recall", "fscore")
    ]
    assert (rows[0][1], rows[-1][1]) == ("0.5", "0.6667")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("segment", "missing.txt", "-o", "found"), "missing.txt"),
        (("segment", "empty.txt", "-o", "found"), "empty"),
        (("segment", "binary.txt", "-o", "found"), "binary"),
        (("segment", "text.tsv", "-o", "text.tsv"), "is a file"),
        (("segment", "text.tsv", "-o", ".", "--overwrite"), "not a run"),
        ((*SEGMENT, "--model", "nope"), "Choose from"),
        ((*SEGMENT, "--model", "tp", "--fast"), "no setting 'fast'"),
        ((*SEGMENT, "--model", "tp", "--set", "dependency"), "NAME=VALUE"),
        ((*SEGMENT, "--model", "tp", "--set", "dependency=3"), "dependency"),
        ((*SEGMENT, "--model", "tp", "--set", "seed=3"), "no setting 'seed'"),
        ((*SEGMENT, "--model", "tp", "--set", "_target_=os.getcwd"), "no setting"),
        ((*SEGMENT, "--known", "missing.txt"), "missing.txt"),
        ((*SEGMENT, "--spaces", "tabs"), "--spaces"),
        (("apply", ".", "text.tsv", "-o", "found"), "not a finished run"),
        (("export", "nowhere", "--to", "eaf", "-o", "found"), "nowhere"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(lexiseg, arguments, cause):
    Path("empty.txt").touch()
    Path("binary.txt").write_bytes(bytes(range(256)))
    message = lexiseg(*arguments, status=1)
    assert cause in message and message.count("\n") == 1
    assert not Path("found").exists() and Path("text.tsv").read_text("utf-8") == TABLE


def test_the_output_is_checked_before_training(lexiseg, monkeypatch):
    lexiseg(*SEGMENT, "--model", "tp")
    monkeypatch.setattr(pipeline, "train", lambda *_, **__: pytest.fail("trained"))
    assert "--overwrite" in lexiseg(*SEGMENT, "--model", "tp", status=1)


def test_ctrl_c_ends_quietly(lexiseg, monkeypatch):
    def interrupted(*_, **__):
        raise KeyboardInterrupt

    monkeypatch.setattr(pipeline, "train", interrupted)
    assert "Traceback" not in lexiseg(*SEGMENT, "--model", "tp", status=130)
    assert not Path("found").exists()


def test_a_terminal_gets_a_progress_bar(lexiseg, monkeypatch):
    def train(dataset, settings, job, real=pipeline.train, **keywords):
        job.progress("[/counting]", 1, 4)
        return real(dataset, settings, **keywords)

    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(pipeline, "train", train)
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setattr(os, "environ", {"TERM": "xterm"})
    lexiseg(*SEGMENT, "--model", "tp")
    assert "[/counting]" in terminal.getvalue() and "25%" in terminal.getvalue()


def test_settings_are_typed():
    assert parse_settings(["d=1.6", "l1=1e-3", "delete=t,d", "trainer.a=1", "trainer.b=null"]) == {
        "d": 1.6,
        "l1": 0.001,
        "delete": "t,d",
        "trainer": {"a": 1, "b": None},
    }


def test_one_encoding_serves_every_file_that_is_not_utf8(lexiseg):
    Path("a.txt").write_text("sónobere\nkalusóno\n", "cp1252")
    Path("known.txt").write_text("sóno bere\n", "cp1252")
    Path("words.txt").write_text("sóno\n", "cp1252")
    Path("ours.txt").write_text("ka lu sóno\n", "utf-8")
    given = ("--known", "known.txt", "--known", "ours.txt", "--word-list", "words.txt")
    printed = lexiseg("segment", "a.txt", "-o", "found", "--encoding", "cp1252", *given)
    assert segmented("found") == ["sóno bere", "ka lu sóno"]
    assert "Word list: 1 word." in printed
    assert "fscore\t1" in lexiseg("score", "known.txt", "known.txt", "--encoding", "cp1252")


def test_score_reads_pipes_as_it_reads_files(lexiseg, monkeypatch):
    pipe(monkeypatch, "sóno".encode("cp1252"))
    assert "standard input, line 1: not UTF-8" in lexiseg("score", "-", "text.tsv", status=1)
    Path("gold.txt").write_text("Kalu, bere!\n")
    out, into = os.pipe()
    os.write(into, b"kalu bere\n")
    os.close(into)
    assert "token_fscore\t1\n" in lexiseg("score", f"/dev/fd/{out}", "gold.txt")
    os.close(out)


def test_flags_that_cannot_hold_are_refused(lexiseg):
    assert "both 'a' and 'a.b'" in lexiseg(*SEGMENT, "--set", "a=1", "--set", "a.b=2", status=1)
    assert "needs timed phones" in lexiseg(*SEGMENT, "--reference", "text.tsv", status=1)
