"""What a user can say about their input. Whatever is left as None is worked out from the files."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from lexiseg.errors import LexisegError

SPACES = ("words", "phones", "pauses")


def _option(default: Any, help: str) -> Any:
    return field(default=default, metadata={"help": help})


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = _option(None, "The files' format, where name and content mislead.")
    encoding: str | None = _option(None, "The encoding of text files, such as cp1252.")
    text: str | None = _option(None, "The column, tier or marker that holds the transcription.")
    translation: str | None = _option(
        None, "The column, tier, marker or language of the translations, or a parallel file."
    )
    no_translations: bool = _option(False, "Leave the translations out.")
    speaker: tuple[str, ...] = _option((), "Read only these speakers.")
    reference: str | None = _option(None, "The tier, file or folder of timed words to score by.")
    spaces: str | None = _option(
        None, "What spaces separate: words (hidden, for scores), phones, or pauses (kept)."
    )
    phone_separator: str | None = _option(None, "What stands between the phones of a word.")
    digraphs: tuple[str, ...] = _option((), "Letter groups that are one phone, such as ng,mb.")
    profile: str | None = _option(None, "An orthography profile, whose graphemes are the phones.")
    symbols: bool | None = _option(
        None, "Whether capitals and punctuation are phones, as in SAMPA, or ordinary writing."
    )
    silence: tuple[str, ...] = _option((), "More labels that mean silence in timed input.")
    conventions: Mapping[str, Any] | None = None  # an earlier `Reading.conventions`

    def __post_init__(self) -> None:
        for name in ("speaker", "digraphs", "silence"):
            given = getattr(self, name) or ()
            listed = [given] if isinstance(given, str | int) else given
            parts = (part.strip() for item in listed for part in str(item).split(","))
            object.__setattr__(self, name, tuple(filter(None, parts)))
        for name in ("text", "translation", "reference", "profile"):  # paths, column numbers
            if (given := getattr(self, name)) is not None:
                object.__setattr__(self, name, str(given))
        if self.spaces not in (None, *SPACES):
            raise LexisegError(f"--spaces is one of {', '.join(SPACES)}, not {self.spaces!r}")
        if self.translation and self.no_translations:
            raise LexisegError("give --translation or --no-translations, not both")
