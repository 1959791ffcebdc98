"""Named corpora. Each is a file in `conf/corpus` whose `_target_` returns a Dataset."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from lexiseg.catalog import Catalog, call_target
from lexiseg.dataset import Dataset

_CATALOG = Catalog("corpus", "corpus")
names = _CATALOG.names
settings_for = _CATALOG.settings_for


def create(settings: Mapping[str, Any]) -> Dataset:
    dataset: Dataset = call_target(settings)
    return replace(dataset, name=dataset.name or settings["name"])


def load(name: str, /, **settings: Any) -> Dataset:
    return create(settings_for(name, **settings))
