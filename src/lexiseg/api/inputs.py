"""From what a caller passes, paths or strings, to a Dataset and the guidance that goes with it."""

from __future__ import annotations

import logging
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

from lexiseg import formats
from lexiseg.api.display import input_html
from lexiseg.corpus import BOUNDARY
from lexiseg.dataset import Dataset
from lexiseg.errors import LexisegError
from lexiseg.guidance import Guidance, Sentence, corrections, sentences_of
from lexiseg.runs.run import Run

Place = str | os.PathLike[str]
Source = Dataset | Place | Iterable[Place]
_FILE_NAME = re.compile(r"(?i).+\.(txt|[ct]sv|xlsx|eaf|textgrid|flextext|lift|cha|xml|ctm)")
_log = logging.getLogger("lexiseg")


@dataclass(frozen=True, eq=False, repr=False)
class Input(Dataset):
    """A Dataset that shows itself briefly."""

    strings: int | None = None  # the length of the list that it was read from, blanks included

    def __repr__(self) -> str:
        return f"<lexiseg input '{self.name}': {self.reading.summary}>"

    def _repr_html_(self) -> str:
        return input_html(self)


def read(
    source: Source, translations: Iterable[str | None] | None = None, **options: Any
) -> Dataset:
    """Read a list of utterances with their `translations`, or files and folders.

    `options` are the flags of `lexiseg inspect`, such as `text="tx@A"` or `spaces="phones"`.
    """
    if isinstance(source, Dataset):
        if translations is not None or options.keys() - {"conventions"}:
            raise LexisegError("This input is read already: give such options to lexiseg.read.")
        return source
    check_options(options, formats.ReadOptions, "reading")
    paths, texts = paths_or_strings(source)
    if paths:
        if translations is not None:
            raise LexisegError("For files, name the tier, column or file with translation=….")
        return Input(**vars(formats.read(paths, formats.ReadOptions(**options))))
    if isinstance(translations, str | os.PathLike):
        raise LexisegError("`translations` is a list, with one string for each utterance.")
    glosses = None if translations is None else list(map(_text, as_list(translations)))
    dataset = formats.from_strings(texts, glosses, formats.ReadOptions(**options))
    return Input(**vars(dataset), strings=len(texts))


def read_segmented(source: Source, like: Dataset) -> Dataset:
    """Read text whose spaces are word boundaries, by the conventions of `like`."""
    if isinstance(source, Dataset):
        return source
    paths, texts = paths_or_strings(source)
    return formats.read_known(paths, like) if paths else formats.known_from_strings(texts, like)


def segmented_sentences(dataset: Dataset) -> list[Sentence]:
    """The words of `dataset`, as its spaces or word tier divide them."""
    ends = dataset.reference.ends if dataset.reference else None
    return sentences_of(dataset.corpus, dataset.corpus.hints == BOUNDARY if ends is None else ends)


def read_guidance(
    dataset: Dataset,
    known: Source | None,
    word_list: Place | Iterable[Place] | None,
    earlier: Run | None = None,
) -> Guidance:
    sentences = None if known is None else _known_sentences(known, dataset)
    if earlier is not None:
        if sentences is None:
            raise LexisegError("--changed-since needs --known: the output that you corrected.")
        sentences = corrections(sentences, earlier.dataset.corpus, earlier.segmentation.ends)
    if word_list is None:
        return Guidance(sentences)
    conventions = dataset.reading.conventions
    paths, texts = paths_or_strings(word_list)
    words = [word for path in paths for word in formats.read_word_list(path, conventions)]
    return Guidance(sentences, words if paths else formats.words_from_strings(texts, conventions))


def _known_sentences(known: Source, like: Dataset) -> list[Sentence]:
    if isinstance(known, list | tuple) and not known:
        return []
    dataset = read_segmented(known, like)
    for problem in dataset.reading.problems:
        _log.warning("Warning: %s", problem)
    return segmented_sentences(dataset)


def check_options(given: Mapping[str, Any], options: type[Any], purpose: str) -> None:
    """`options` is the dataclass that is to take them."""
    if unknown := given.keys() - {field.name for field in fields(options)}:
        raise LexisegError(f"There is no option '{min(unknown)}' for {purpose}.")


def as_path(place: Place) -> Path:
    return Path(place).expanduser()


def as_list(items: Iterable[Any]) -> list[Any]:
    # Iterating over a dictionary or a data frame gives its keys, which would pass for the text.
    if not isinstance(items, Iterable) or isinstance(items, Mapping) or hasattr(items, "columns"):
        raise LexisegError(
            f"Expected a path, a list of strings or one column, not a {type(items).__name__}."
        )
    return list(items)


def paths_or_strings(source: Place | Iterable[Any]) -> tuple[list[Path], list[str]]:
    """One of the two is empty. A lone string is a path; strings in a list are text."""
    items = [source] if isinstance(source, str | os.PathLike) else as_list(source)
    places = [item for item in items if isinstance(item, str | os.PathLike)]
    # With one name mistyped, the others must not be segmented as text.
    mostly_paths = len(places) == len(items) and 2 * sum(map(_is_path, places)) >= len(items)
    if isinstance(source, str) or mostly_paths:
        return list(map(as_path, places)), []
    return [], list(map(_text, items))


def _is_path(item: Place) -> bool:
    """Names of files, as `glob.glob` gives them, are no utterances."""
    if not isinstance(item, str) or _FILE_NAME.fullmatch(item):
        return True
    is_named = ("." in item or os.sep in item) and any(map(str.isalnum, item))
    return is_named and os.path.exists(item)  # noqa: PTH110


def _text(item: object) -> str:
    if item is None or item != item:  # a data frame's empty cell is NaN
        return ""
    if not isinstance(item, str):
        raise LexisegError(f"Expected a list of strings or of paths, but it holds {item!r}.")
    return item
