"""Short labels that tell rows of the same names apart."""

from __future__ import annotations

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

from lexiseg import corpora, segmenters
from lexiseg.evaluation.groups import Settings, flatten

_PATH = "corpus.path"


def differences(family: list[Settings], unsaid: Settings | None = None) -> list[str]:
    """For each member, the settings that tell it from the others, as "key=value key=value".

    Values in `unsaid` are left out, unless two labels would then be the same.
    """
    values: dict[str, list[str]] = defaultdict(lambda: [""] * len(family))
    for member, settings in enumerate(family):
        for key, value in settings.items():
            values[key][member] = _shown(value)
    varying = {key: column for key, column in values.items() if len(set(column)) > 1}
    if _PATH in varying:
        names = [file_names(settings) for settings in family]
        if len(set(names)) == len(set(varying[_PATH])):
            varying[_PATH] = names
    # A digest means nothing to a reader, so it is shown only where nothing else differs.
    for key in [key for key in varying if key.endswith("digest")]:
        others = [column for other, column in varying.items() if other != key]
        if others and _distinct(others) == _distinct([*others, varying[key]]):
            del varying[key]

    def labels(omitted: Settings) -> list[str]:
        said = [
            (key.removeprefix("arch.").removeprefix("corpus."), column, omitted.get(key, ""))
            for key, column in varying.items()
        ]
        return [
            " ".join(
                f"{key}={column[i]}"
                for key, column, omit in said
                if column[i] not in ("", _shown(omit))
            )
            for i in range(len(family))
        ]

    short, full = labels(unsaid or {}), labels({})
    return short if len(set(short)) == len(set(full)) else full


def defaults(settings: Settings) -> Settings:
    """Of the model and the corpus that `settings` name, where lexiseg knows them."""
    known = {
        part: catalog.settings_for(name)
        for part, catalog in (("arch", segmenters), ("corpus", corpora))
        if (name := settings[f"{part}.name"]) in catalog.names()
    }
    return dict(flatten(known))


def file_names(settings: Settings) -> str:
    paths = settings.get(_PATH) or []
    return ",".join(Path(path).name for path in ([paths] if isinstance(paths, str) else paths))


def _distinct(columns: list[list[str]]) -> int:
    return len(set(zip(*columns, strict=True)))


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(_shown, value)) or "[]"
    return value if isinstance(value, str) else json.dumps(value, default=str)
