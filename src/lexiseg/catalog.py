"""Things found by name through a folder of `conf`, and imported only when they are asked for."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module, resources
from typing import Any

import yaml

from lexiseg.errors import LexisegError


@dataclass(frozen=True)
class Catalog:
    """Each YAML file of the group holds `name`, `_target_` and the target's keyword arguments."""

    group: str
    noun: str  # what messages call an entry

    def names(self) -> list[str]:
        files = (file.name for file in (resources.files("lexiseg.conf") / self.group).iterdir())
        return sorted(file.removesuffix(".yaml") for file in files if file.endswith(".yaml"))

    def settings_for(self, name: str, /, **overrides: Any) -> dict[str, Any]:
        """The default settings, with `name` and `_target_`, after `overrides`."""
        if name not in self.names():
            choices = ", ".join(self.names())
            raise LexisegError(f"There is no {self.noun} '{name}'. Choose from: {choices}.")
        file = resources.files("lexiseg.conf") / self.group / f"{name}.yaml"
        settings: dict[str, Any] = yaml.safe_load(file.read_text("utf-8"))
        for key in overrides:
            if key not in settings:
                raise LexisegError(f"The {self.noun} '{name}' has no setting '{key}'.")
        return settings | overrides


def call_target(settings: Mapping[str, Any]) -> Any:
    arguments = {key: value for key, value in settings.items() if key not in ("name", "_target_")}
    module, _, attribute = settings["_target_"].rpartition(".")
    return getattr(import_module(module), attribute)(**arguments)
