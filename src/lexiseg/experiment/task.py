"""The function that Hydra calls for each job, in whichever process the launcher gave it."""

from __future__ import annotations

from concurrent.futures.process import BrokenProcessPool
from typing import TYPE_CHECKING, Any, cast

from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf

if TYPE_CHECKING:
    from lexiseg.experiment.job import Outcome


def run(config: DictConfig) -> Outcome:
    from lexiseg.experiment.job import run_job

    return run_job(_plain(config), in_sweep=HydraConfig.get().mode == RunMode.MULTIRUN)


def run_apart(config: DictConfig) -> Outcome:
    """A killed worker takes its whole pool down. A killed child of the worker does not."""
    from joblib.externals.loky import ProcessPoolExecutor

    from lexiseg.experiment.job import run_job

    with ProcessPoolExecutor(1) as child:
        try:
            return cast("Outcome", child.submit(run_job, _plain(config), in_sweep=True).result())
        except BrokenProcessPool:
            return run_job(_plain(config), in_sweep=True, was_killed=True)


def _plain(config: DictConfig) -> dict[str, Any]:
    return cast(dict[str, Any], OmegaConf.to_container(config, resolve=True, throw_on_missing=True))
