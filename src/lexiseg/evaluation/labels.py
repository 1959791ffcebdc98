"""Labels that tell rows of the same names apart, such as "d=1.5 constraints=ot"."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from lexiseg import corpora, segmenters
from lexiseg.evaluation.groups import Settings, flatten

Columns = dict[str, list[str]]  # for each setting, its value in each member; "" says nothing
_PATH = "corpus.path"
_BUNDLE = 3  # this many settings that only ever change together are named by the first


def differences(family: list[Settings]) -> list[str]:
    """For each member, all the settings in which the family differs."""
    return _labels(_varying(family), len(family))


def brief_differences(family: list[Settings], defaults: Settings) -> list[str]:
    """The same without default values and with bundles cut short, if that loses no distinction."""
    varying = _varying(family)
    bundles: dict[tuple[int, ...], Columns] = defaultdict(dict)
    for key, column in varying.items():
        default = _shown(defaults.get(key, ""))
        firsts: dict[str, int] = {}
        pattern = tuple(firsts.setdefault(value, len(firsts)) for value in column)
        bundles[pattern][key] = ["" if value == default else value for value in column]
    columns: Columns = {}
    for bundle in bundles.values():
        if len(bundle) < _BUNDLE:
            columns |= bundle
            continue
        for member in range(len(family)):
            if said := [key for key, column in bundle.items() if column[member]]:
                more = f" (+{len(said) - 1})" if len(said) > 1 else ""
                column = columns.setdefault(said[0], [""] * len(family))
                column[member] = bundle[said[0]][member] + more
    brief, full = _labels(columns, len(family)), _labels(varying, len(family))
    return brief if len(set(brief)) == len(set(full)) else full


def defaults_for(settings: Settings) -> Settings:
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


def _varying(family: list[Settings]) -> Columns:
    values: Columns = defaultdict(lambda: [""] * len(family))
    for member, settings in enumerate(family):
        for key, value in settings.items():
            values[key][member] = _shown(value)
    varying = {key: column for key, column in values.items() if len(set(column)) > 1}
    if _PATH in varying:
        names = [file_names(settings) for settings in family]
        if len(set(names)) == len(set(varying[_PATH])):
            varying[_PATH] = names
    # A digest means nothing to a reader, so it is shown only where nothing else differs.
    for key in [key for key in reversed(varying) if key.endswith("digest")]:
        others = [column for other, column in varying.items() if other != key]
        if others and _distinct(others) == _distinct(varying.values()):
            del varying[key]
    return varying


def _labels(columns: Columns, count: int) -> list[str]:
    named = [(key.removeprefix("arch.").removeprefix("corpus."), columns[key]) for key in columns]
    return [
        " ".join(f"{name}={column[member]}" for name, column in named if column[member])
        for member in range(count)
    ]


def _distinct(columns: Iterable[list[str]]) -> int:
    return len(set(zip(*columns, strict=True)))


def _shown(value: Any) -> str:
    if isinstance(value, list):
        return ",".join(map(_shown, value)) or "[]"
    return value if isinstance(value, str) else json.dumps(value, default=str)
