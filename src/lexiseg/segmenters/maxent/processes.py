"""Phonological processes as the user declares them: a deletion or substitution at a word edge."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexiseg.errors import LexisegError
from lexiseg.segmenters.settings import check_choice

CONTEXTS = ("consonant", "vowel", "pause")
PAUSE = CONTEXTS.index("pause")
EDGES = ("final", "initial")


@dataclass(frozen=True)
class Process:
    phone: str  # at the edge of the underlying form
    becomes: str = ""  # on the surface; nothing is a deletion
    edge: str = "final"
    contexts: tuple[str, ...] = CONTEXTS  # what may lie beyond that edge

    @property
    def description(self) -> str:
        change = f"said as [{self.becomes}]" if self.becomes else "deleted"
        return f"{self.edge} /{self.phone}/ {change}"

    def undo(self, surface: tuple[str, ...]) -> tuple[str, ...]:
        """The underlying form that this process turns into `surface`."""
        changed = len(self.becomes) > 0
        if self.edge == "final":
            return (*surface[: len(surface) - changed], self.phone)
        return (self.phone, *surface[changed:])


def beyond(contexts: NDArray[np.integer], edge: str) -> NDArray[np.integer]:
    """What lies beyond one edge. A word's context is 3 * (what precedes) + (what follows)."""
    return contexts % 3 if edge == "final" else contexts // 3


def read_processes(delete: Any, declared: Any) -> tuple[Process, ...]:
    """The processes of the settings `delete` and `processes`."""
    if not isinstance(declared, list | tuple):
        raise LexisegError("'processes' must be a list, such as [{phone: t, edge: final}].")
    return (*map(Process, read_list(delete)), *map(_read_process, declared))


def spelt_as_in(processes: Sequence[Process], inventory: Sequence[str]) -> list[Process]:
    def spelt(symbol: str) -> str:
        if symbol and not find_phone(symbol, inventory):
            phones = " ".join(inventory)
            raise LexisegError(f"The text has no phone '{symbol}'. Its phones are: {phones}")
        return find_phone(symbol, inventory)

    found = [replace(p, phone=spelt(p.phone), becomes=spelt(p.becomes)) for p in processes]
    if len({process.description for process in found}) < len(found):
        raise LexisegError("A process is declared twice. Give all its contexts in one entry.")
    return found


def read_list(value: Any) -> tuple[str, ...]:
    """A list, or its items in one string with commas. YAML reads digits as numbers."""
    if value is None:
        return ()
    items = value if isinstance(value, list | tuple) else str(value).split(",")
    return tuple(dict.fromkeys(filter(None, (str(item).strip() for item in items))))


def find_phone(symbol: str, inventory: Sequence[str]) -> str:
    """The inventory's spelling of `symbol`, or "". Case counts only where both cases occur."""
    phones = {unicodedata.normalize("NFC", phone): phone for phone in inventory}
    symbol = unicodedata.normalize("NFC", symbol)
    return phones.get(symbol) or phones.get(symbol.lower()) or phones.get(symbol.upper(), "")


def _read_process(entry: Any) -> Process:
    keys = [field.name for field in fields(Process)]
    if not isinstance(entry, Mapping) or entry.get("phone") in (None, ""):
        raise LexisegError(f"A process needs a phone, as in {{phone: t}}, but one is '{entry}'.")
    for key in entry:
        if key not in keys:
            raise LexisegError(f"A process has no key '{key}'. Choose from: {', '.join(keys)}.")
    contexts = read_list(entry.get("contexts", Process.contexts))
    becomes = entry.get("becomes")
    process = Process(
        str(entry["phone"]),
        "" if becomes is None else str(becomes),
        check_choice("edge", entry.get("edge", Process.edge), EDGES),
        tuple(check_choice("contexts", context, CONTEXTS) for context in contexts),
    )
    if process.becomes == process.phone or not contexts:
        raise LexisegError(f"The process {dict(entry)} changes nothing.")
    return process
