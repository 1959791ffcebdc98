"""Every model, found through its file in `conf/arch` and imported only when it is asked for."""

from __future__ import annotations

from collections.abc import Mapping
from importlib import import_module, resources
from typing import Any

import yaml

from lexiseg.errors import LexisegError
from lexiseg.segmentation import Segmenter

_FILES = resources.files("lexiseg.conf") / "arch"


def names() -> list[str]:
    files = (file.name for file in _FILES.iterdir())
    return sorted(file.removesuffix(".yaml") for file in files if file.endswith(".yaml"))


def settings_for(name: str, **overrides: Any) -> dict[str, Any]:
    """The model's default settings, with `name` and `_target_`, after `overrides`."""
    if name not in names():
        raise LexisegError(f"There is no model '{name}'. Choose from: {', '.join(names())}.")
    settings: dict[str, Any] = yaml.safe_load((_FILES / f"{name}.yaml").read_text("utf-8"))
    for key in overrides:
        if key not in settings:
            raise LexisegError(f"The model '{name}' has no setting '{key}'.")
    return settings | overrides


def create(settings: Mapping[str, Any]) -> Segmenter:
    arguments = {key: value for key, value in settings.items() if key not in ("name", "_target_")}
    module, _, attribute = settings["_target_"].rpartition(".")
    segmenter: Segmenter = getattr(import_module(module), attribute)(**arguments)
    return segmenter
