import json
import os
import socket
import struct
from pathlib import Path
from unittest.mock import MagicMock

import pytest

from lexiseg.cli import main as cli
from lexiseg.errors import LexisegError
from lexiseg.experiment import tracking
from lexiseg.runs.folder import read_metrics

BLOCK, HEADER = 32_768, 7
SECRET = "xyzzy"


@pytest.fixture(autouse=True)
def fresh_wandb():
    """W&B reads its variables once for each service that it starts."""
    wandb = tracking._wandb()
    yield wandb
    wandb.teardown()


def records(file):
    """An offline run is a LevelDB log of protocol buffers, behind a header of its own."""
    from wandb.proto.wandb_internal_pb2 import Record

    data, place, pending = file.read_bytes(), HEADER, b""
    while place + HEADER <= len(data):
        if BLOCK - place % BLOCK < HEADER:
            place += BLOCK - place % BLOCK
            continue
        _, length, kind = struct.unpack_from("<IHB", data, place)
        pending += data[place + HEADER : place + HEADER + length]
        place += HEADER + length
        if kind in (1, 4):  # a whole record, or the last piece of one
            yield Record.FromString(pending)
            pending = b""


def plain(items):
    return {item.key or ".".join(item.nested_key): json.loads(item.value_json) for item in items}


class OfflineRun:
    def __init__(self, file):
        self.records = list(records(file))
        self.run, self.exit = self.of("run")[0], self.of("exit")[-1]
        self.config = plain(self.run.config.update)
        self.history = [plain(row.item) for row in self.of("history")]
        self.summary = plain(item for update in self.of("summary") for item in update.update)
        self.files = [path for path in (file.parent / "files").rglob("*") if path.is_file()]

    def of(self, kind):
        return [getattr(record, kind) for record in self.records if record.HasField(kind)]

    def to_upload(self):
        """Every record and file, with each table in place of the pointer to its staged copy."""
        staged = []
        for artifact in self.of("artifact"):
            for entry in artifact.manifest.contents:
                staged += [Path(entry.local_path)] if entry.local_path else []
                entry.ClearField("local_path")
        texts = [path.read_text() for path in (*self.files, *staged) if path.suffix != ".png"]
        return "\n".join([*map(str, self.records), *texts, *(path.name for path in self.files)])


def evaluate(*flags):
    with pytest.raises(SystemExit, match="0"):
        cli(["eval", "outputs", *flags])


def offline_runs():
    return [OfflineRun(file) for file in sorted(Path("outputs/wandb").glob("offline-*/*.wandb"))]


@pytest.fixture
def private_corpus():
    file = Path(f"{SECRET}-language.tsv")
    rows = [f"{SECRET} {word}\tthe {SECRET} {word}" for word in ("bana", "kota", "limu") * 3]
    file.write_text("\n".join([f"{SECRET}-column\ttranslation", *rows]))
    return ["corpus=file", f"corpus.path={file.absolute()}", f"corpus.text={SECRET}-column"]


def test_each_job_is_one_run_with_its_curves_and_scores(train, finished):
    with pytest.raises(LexisegError):
        train("-m", "arch=faulty", "seed=0-2", "wandb.mode=auto")
    runs = {run.config["seed"]: run for run in offline_runs()}
    assert {seed: run.exit.exit_code for seed, run in runs.items()} == {0: 0, 1: 1, 2: 0}
    assert len({run.run.run_id for run in runs.values()}) == 3
    [group] = {run.run.run_group for run in runs.values()}
    assert group.startswith("sweep-")
    metrics = read_metrics("outputs" / next(iter(finished())))
    assert {name: runs[0].summary[name] for name in metrics} == metrics
    curve = [(row["step"], row["loss"], row["boundary_all_fscore"]) for row in runs[0].history]
    assert curve == [(n, 1 / (n + 1), metrics["boundary_all_fscore"]) for n in range(3)]


def test_no_text_path_or_console_output_is_recorded(train, private_corpus, tmp_path):
    train("arch=pauses", *private_corpus, defaults=[])
    evaluate()
    runs = {run.run.job_type: run for run in offline_runs()}
    assert "token_fscore" in runs["pauses"].summary
    assert "token F" in runs["eval"].to_upload()
    for run in runs.values():
        assert not (run.of("output") or run.of("output_raw") or run.of("stats"))
        assert not {"requirements.txt", "output.log"} & {path.name for path in run.files}
        private = (SECRET, str(tmp_path), tmp_path.name, "site-packages", "pytest")
        assert not [text for text in private if text in run.to_upload()]
        assert run.run.host != socket.gethostname()
    assert os.environ["WANDB_ERROR_REPORTING"] == "false"


def test_text_is_sent_by_those_who_ask(train, private_corpus):
    train("arch=pauses", *private_corpus, "wandb.log_text=true", defaults=[])
    evaluate("--wandb-text")
    assert [SECRET in run.to_upload() for run in offline_runs()] == [True, True]


def test_the_summary_run_holds_tables_and_plots(train):
    train("-m", "arch=tp,proportional")
    evaluate()
    [summary] = offline_runs()
    assert {path.suffix for path in summary.files} == {".json", ".png"}


def test_without_a_login_it_is_offline_and_never_prompts(train, monkeypatch):
    for name in ("WANDB_MODE", "WANDB_API_KEY", "WANDB_IDENTITY_TOKEN_FILE"):
        monkeypatch.delenv(name, raising=False)
    with socket.create_server(("127.0.0.1", 0)) as server:
        monkeypatch.setenv("WANDB_BASE_URL", f"http://127.0.0.1:{server.getsockname()[1]}")
        monkeypatch.setenv("NETRC", str(Path("no-netrc").absolute()))
        train("arch=tp", "wandb.mode=auto")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    assert len(offline_runs()) == 1


@pytest.mark.parametrize(("faults", "modes"), [(0, ["online"]), (2, ["online", "offline"])])
def test_with_a_login_it_is_online_and_no_fault_of_its_own_fails_the_job(
    train, finished, monkeypatch, faults, modes
):
    wandb, mirror = MagicMock(), MagicMock()
    wandb.init.side_effect = [*[TimeoutError()] * faults, mirror]
    mirror.log.side_effect = mirror.finish.side_effect = ConnectionResetError()
    monkeypatch.setattr(tracking, "_wandb", lambda: wandb)
    monkeypatch.delenv("WANDB_MODE")
    train("arch=faulty", "wandb.mode=auto")
    assert [call.kwargs["mode"] for call in wandb.init.call_args_list] == modes
    assert len(finished()) == 1
