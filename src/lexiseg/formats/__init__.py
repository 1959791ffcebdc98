"""Reading. Each format's module makes records of text; `phones` alone cuts text into phones."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lexiseg.formats.options import ReadOptions

if TYPE_CHECKING:
    from lexiseg.formats.reading import (
        from_strings,
        known_from_strings,
        read,
        read_known,
        read_word_list,
        words_from_strings,
    )

__all__ = [
    "ReadOptions",
    "from_strings",
    "known_from_strings",
    "read",
    "read_known",
    "read_word_list",
    "words_from_strings",
]


def __getattr__(name: str) -> Any:
    """The readers load on first use: `lexiseg --help` needs the options, but not numpy."""
    if name not in __all__:
        raise AttributeError(name)
    return getattr(import_module("lexiseg.formats.reading"), name)
