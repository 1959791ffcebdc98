"""Every model, found through its file in `conf/arch` and imported only when it is asked for."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from lexiseg.catalog import Catalog, call_target
from lexiseg.segmentation import Segmenter

_CATALOG = Catalog("arch", "model")
names = _CATALOG.names
settings_for = _CATALOG.settings_for


def create(settings: Mapping[str, Any]) -> Segmenter:
    segmenter: Segmenter = call_target(settings)
    return segmenter
