"""Runs the command line through Hydra, and reports what became of the jobs.

`hydra.main` keeps the jobs' results to itself, so runs go through the object underneath it.
"""

from __future__ import annotations

import os
import re
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Sequence
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import TYPE_CHECKING

import hydra
from hydra._internal.hydra import Hydra
from hydra._internal.utils import create_config_search_path, get_args_parser
from hydra.core.global_hydra import GlobalHydra
from hydra.errors import HydraException, MissingConfigException
from hydra.types import RunMode, TaskFunction
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from lexiseg.errors import LexisegError
from lexiseg.experiment import overrides, task
from lexiseg.segmenters.settings import check_count

if TYPE_CHECKING:
    from lexiseg.experiment.job import Outcome

CONFIG_PATH, CONFIG_NAME = "pkg://lexiseg.conf", "config"
_BLAS_THREADS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS")


def main(argv: Sequence[str]) -> None:
    """Raises LexisegError, once every job has had its turn, if any of them failed."""
    parser = get_args_parser()
    parser.prog = "lexiseg train"
    flags = parser.parse_intermixed_args(argv)
    arguments = list(map(overrides.rewrite, flags.overrides))
    # BLAS rounds by its number of threads, and results must not depend on the launcher. It reads
    # these as it loads, which is why nothing here imports numpy before a job does.
    os.environ.update(dict.fromkeys(_BLAS_THREADS, "1"))
    OmegaConf.register_new_resolver("jobs_at_once", jobs_at_once, replace=True)
    if flags.help or flags.hydra_help or flags.cfg or flags.info or flags.shell_completion:
        _describe([*arguments, *(word for word in argv if word not in flags.overrides)])
        return
    try:
        _launch(flags, arguments)
    except (HydraException, OmegaConfBaseException, RuntimeError) as error:  # the last: submitit's
        raise LexisegError(_explained(error)) from error
    except KeyboardInterrupt:
        print("Stopped. The same command goes on from here.", file=sys.stderr)
        raise
    finally:
        GlobalHydra.instance().clear()


def jobs_at_once(threads: int) -> int:
    from joblib import cpu_count  # unlike os.cpu_count, it heeds affinity and container quotas

    return max(1, int(cpu_count()) // check_count("threads", threads))


def _describe(argv: list[str]) -> None:
    typed, sys.argv = sys.argv, ["lexiseg train", *argv]
    try:
        hydra.main(CONFIG_PATH, CONFIG_NAME, version_base="1.3")(task.run)()
    finally:
        sys.argv = typed


def _launch(flags: Namespace, arguments: list[str]) -> None:
    hydra.version.setbase("1.3")
    search_path = create_config_search_path(flags.config_path or CONFIG_PATH)
    if flags.config_dir:
        search_path.prepend("command-line", f"file://{Path(flags.config_dir).absolute()}")
    app = Hydra.create_main_hydra2("train", search_path)
    name = flags.config_name or CONFIG_NAME
    for_sweep = list(map(overrides.per_job, arguments))

    def sweep(function: TaskFunction) -> list[Outcome]:
        batches = app.multirun(name, function, [*for_sweep, "hydra.mode=MULTIRUN"])
        return [job.return_value for batch in batches for job in batch]

    if flags.multirun or app.get_mode(name, for_sweep) == RunMode.MULTIRUN:
        try:
            outcomes = sweep(task.run)
        except BrokenProcessPool:
            print("A worker was killed. The jobs resume, each in a process of its own.", flush=True)
            outcomes = sweep(task.run_apart)
        _report_sweep(outcomes)
    elif error := app.run(name, task.run, arguments).return_value.error:
        raise LexisegError(error)


def _report_sweep(outcomes: list[Outcome]) -> None:
    states = Counter(outcome.state for outcome in outcomes)
    print("Jobs:", ", ".join(f"{count} {state}" for state, count in sorted(states.items())) + ".")
    causes = list(dict.fromkeys(outcome.error for outcome in outcomes if outcome.error))
    for cause in causes[:-1]:
        print("Error:", cause, file=sys.stderr)
    if causes:
        raise LexisegError(causes[-1])


def _explained(error: Exception) -> str:
    """Hydra's faults run to many lines, and advise adding a misspelt key with a plus."""
    message = str(error).strip()
    if isinstance(error, MissingConfigException) and error.options:
        group, _, name = (error.missing_cfg_file or "").rpartition("/")
        return f"There is no {group} '{name}'. Choose from: {', '.join(error.options)}."
    if match := re.match(r"(?:In '.*': )?Could not override '(.+?)'", message):
        return f"There is no setting '{match[1]}' here. Add --help to the command to list them."
    if match := re.match(r"Ambiguous value for argument '(.+?)=(.+)'", message):
        key, value = match.groups()
        return f"Add -m to sweep over {key}={value}, or write {key}=[{value}] for one list."
    return message.partition("\n")[0]
