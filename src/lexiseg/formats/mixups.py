"""Refuses files that would pass for more of the text: its exports, and its translations."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from itertools import combinations
from pathlib import Path

from lexiseg.errors import LexisegError
from lexiseg.formats import parallel
from lexiseg.formats.files import read_bytes
from lexiseg.formats.records import Document
from lexiseg.formats.roles import EXPORTED_WORDS, TRANSLATION

_NO_LETTER = re.compile(r"\W+")
_BY_CHANCE = 20  # distinct utterances that two formats may share


def refuse_repeats(documents: list[Document]) -> None:
    """An export to another format has another name, and is known only by its text."""
    if len({document.format for document in documents}) < 2:
        return
    sources: dict[str, dict[str, Path | None]] = defaultdict(dict)  # by format, then by letters
    for document in documents:
        letters = (_NO_LETTER.sub("", record.text) for record in document.records)
        sources[document.format] |= dict.fromkeys(filter(None, letters), document.path)
    for one, other in combinations(sources.values(), 2):
        shared = one.keys() & other.keys()
        if len(shared) > max(_BY_CHANCE, 0.9 * min(len(one), len(other))):
            raise LexisegError(
                f"{one[min(shared)]} and {other[min(shared)]} hold the same text, so it would be "
                "read twice: move one out of the folder, or name the files to read"
            )


def refuse_exports_beside_sources(files: list[Path]) -> None:
    """Every sentence would count twice, and only the user knows which copy is meant."""
    namesakes = defaultdict(list)
    for file in files:
        namesakes[file.stem].append(file)
    for group in (group for group in namesakes.values() if len(group) > 1):
        exports = [file for file in group if _is_export(file)]
        if exports and (sources := [file for file in group if file not in exports]):
            raise LexisegError(
                f"{exports[0]} is an export of {sources[0]}, so its text would be read twice: "
                "move the exports out of the folder, or name the files to read"
            )


def _is_export(file: Path) -> bool:
    is_annotated = file.suffix.lower() in (".eaf", ".textgrid")
    return is_annotated and EXPORTED_WORDS.encode() in read_bytes(file)


def refuse_translations(files: list[Path]) -> None:
    """Plain text does not say its language, so a translation would be read as more of the text."""
    stems = Counter((file.parent, parallel.stem(file)) for file in files)
    twins = [f for f in files if stems[f.parent, parallel.stem(f)] > 1 and f.suffix != ".txt"]
    named = [file for file in files if _is_named_as_translation(file)]
    if suspects := (named if len(named) < len(files) else []) or twins:
        raise LexisegError(
            f"{suspects[-1]} may be a translation of the text beside it: give the text as the "
            "input, and the translations with --translation"
        )


def refuse_parallel(documents: list[Document]) -> None:
    """As in `lexiseg segment text.txt french.txt`."""
    sizes = {document.path: len(document.records) for document in documents if document.path}
    named = list(filter(_is_named_as_translation, sizes))
    others = {size for path, size in sizes.items() if path not in named}
    if suspects := [path for path in named if sizes[path] in others]:
        raise LexisegError(
            f"{suspects[0]} looks like a translation of another input: give it with --translation "
            "or, if it is more of the text, add --format text"
        )


def _is_named_as_translation(file: Path) -> bool:
    """Such as translation.txt, story.fr, story_en.txt or fr/story.txt."""
    parts = (file.parent.name, *file.name.split("."), re.split("[_ -]", file.stem)[-1])
    return any(part.isalpha() and len(part) > 1 and TRANSLATION.is_name(part) for part in parts)
