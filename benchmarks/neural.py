"""The neural models' training speed on `mboshi-phones`, beside their peers.

JoeyNMT pins a protobuf that W&B cannot use, so it lives in an environment of its own. Set
JOEYNMT_PYTHON to that environment's interpreter; without it, JoeyNMT is left out.
"""

from __future__ import annotations

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from lexiseg import corpora
from lexiseg.segmenters import settings_for

CORPUS = "mboshi-phones"
TRAIN = Path(__file__).resolve().parents[1] / "train.py"
EPOCHS = 5  # from one measurement of ANE to the next


def epoch_seconds(arch: str, threads: int) -> float:
    """A short default run's time per epoch: set-up, callbacks and one pass for ANE included."""
    return _train(arch, EPOCHS, threads)["seconds"] / EPOCHS


def hmm_run(threads: int, epochs: int = 3) -> tuple[float, float]:
    """The whole process's seconds for a short run, and the `boundary_zrc_fscore` it reaches."""
    start = time.perf_counter()
    metrics = _train("hmm", epochs, threads)
    return time.perf_counter() - start, metrics["boundary_zrc_fscore"]


def plain_cnn_epoch_seconds(threads: int) -> float:
    """The same CNN from stock layers, on the same bucketed batches, with no callbacks."""
    from benchmarks.neural_plain_cnn import time_epoch

    return time_epoch(corpora.load(CORPUS).corpus, _small("cnn"), threads)


def joeynmt_epoch_seconds(arch: str, threads: int) -> float | None:
    """One epoch at our sizes, as JoeyNMT logs it: no set-up and no validation."""
    if not (python := os.environ.get("JOEYNMT_PYTHON")):
        return None
    corpus = corpora.load(CORPUS).corpus
    phones = [corpus.inventory[phone] for phone in corpus.phones]
    spoken = [phones[corpus.offsets[u] : corpus.offsets[u + 1]] for u in range(len(corpus))]
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for side, lines in {"src": corpus.translations, "trg": spoken}.items():
            text = "".join(" ".join(line) + "\n" for line in lines)
            (folder / f"text.{side}").write_text(text, "utf-8")
        (folder / "config.yaml").write_text(yaml.safe_dump(_joeynmt_config(arch)), "utf-8")
        log = _run([python, "-m", "joeynmt", "train", "config.yaml", "-t"], folder, threads)
    return float(re.findall(r"total training loss.* ([\d.]+)\[sec\]", log)[-1])


def _joeynmt_config(arch: str) -> dict[str, Any]:
    ours = _small(arch)
    size = ours["size"]
    stack = {"hidden_size": size, "dropout": ours["dropout"], "embeddings": {"embedding_dim": size}}
    if arch == "rnn":
        stack |= {"type": "recurrent", "rnn_type": "lstm", "num_layers": 1}
    else:
        stack |= {"type": "transformer", "num_layers": ours["layers"], "num_heads": ours["heads"]}
        stack |= {"ff_size": ours["feed_forward"], "layer_norm": "pre"}
    sides = {side: {"lang": side, "level": "word", "voc_min_freq": 1} for side in ("src", "trg")}
    return {
        "name": arch,
        "model_dir": "model",
        "use_cuda": False,
        "data": {"train": "text", "dev": "text", "dataset_type": "plain", **sides},
        "testing": {"eval_metrics": ["bleu"]},
        "training": {
            "epochs": 1,
            "batch_size": ours["batch_size"],
            "batch_type": "sentence",
            "optimizer": "adamw",
            "learning_rate": 0.001,
            "scheduling": "exponential",
            "validation_freq": 10**9,
        },
        "model": {"encoder": stack, "decoder": stack},
    }


def _small(arch: str) -> dict[str, Any]:
    settings = settings_for(arch).items()
    return {k: v.get("small") if isinstance(v, dict) else v for k, v in settings}


def _train(arch: str, epochs: int, threads: int) -> dict[str, float]:
    with TemporaryDirectory() as temporary:
        settings = f"arch={arch} corpus={CORPUS} wandb.mode=offline"
        settings += f" trainer.max_epochs={epochs} trainer.accelerator=cpu"
        _run([sys.executable, str(TRAIN), *settings.split()], Path(temporary), threads)
        (metrics,) = Path(temporary).rglob("metrics.json")
        return json.loads(metrics.read_bytes())


def _run(command: list[str], folder: Path, threads: int) -> str:
    environment = os.environ | dict.fromkeys(("OMP_NUM_THREADS", "NUMBA_NUM_THREADS"), str(threads))
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{' '.join(command)} failed:\n{done.stderr[-2000:]}")
    return done.stdout + done.stderr
