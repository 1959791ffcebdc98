"""From the paths that a user gives to the documents in them."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from lexiseg.errors import LexisegError
from lexiseg.formats import mixups, parallel, registry
from lexiseg.formats.files import is_stray
from lexiseg.formats.options import ReadOptions
from lexiseg.formats.records import Document, UnreadableError

_ABOUT = re.compile(r"(?i)metadata|notes?|todo|info|speakers|participants|sessions")


@dataclass
class _Found:
    formats: dict[Path, str | None] = field(default_factory=dict)  # the files to read
    passed: list[Path] = field(default_factory=list)
    doubtful: list[Path] = field(default_factory=list)  # passed over, but perhaps not notes


def read_documents(paths: Sequence[Path], options: ReadOptions) -> tuple[list[Document], list[str]]:
    """The documents, and notes on the files that were passed over."""
    found = _Found()
    for path in paths:
        if path.is_dir():
            _search(path, options, found)
        else:
            found.formats[path] = _format_of(path, options)
    if not found.formats:
        raise LexisegError(f"{', '.join(map(str, paths)) or 'the input'} has no file to read")
    documents = _read_all(found.formats, options)
    mixups.refuse_repeats([document for document in documents if document.path not in paths])
    bare = [document for document in documents if document.is_bare]
    if options.text and len(bare) == len(documents):
        raise LexisegError(
            f"--text chooses a column or tier, but {bare[0].path} is read as {bare[0].format}; "
            "if it is not, give --format"
        )
    if not options.format:
        mixups.refuse_parallel([document for document in bare if document.path in paths])
    if bare and options.translation:
        parallel.add_translations(bare, Path(options.translation).expanduser(), options.encoding)
    used = {document.path for document in documents}
    doubt = "plain text beside other formats is left out, unless it is named as an input"
    documents += [
        Document(f, "", problems=[f"{f}: {doubt}"]) for f in found.doubtful if f not in used
    ]
    return documents, _describe([file for file in found.passed if file not in used])


def _read_all(formats: dict[Path, str | None], options: ReadOptions) -> list[Document]:
    """A file that cannot be read becomes a document with nothing but that problem."""
    documents, errors = {}, []
    for file, format in formats.items():
        try:
            document = registry.read_document(file, format, options)
        except UnreadableError as error:
            errors.append(error)
            document = Document(file, "", problems=[f"{error}; the file is left out"])
        documents[os.path.realpath(document.path or file)] = document  # once, by whatever name
    if len(errors) == len(formats):
        raise errors[0]
    return list(documents.values())


def _format_of(path: Path, options: ReadOptions) -> str | None:
    if not path.exists():
        raise LexisegError(f"there is no file or folder {path}")
    if options.format:
        return registry.named_format(options.format)
    # A pipe can be read only once, so its content cannot be looked at first.
    return registry.identify(path, options.encoding) if path.is_file() else "text"


def _walk(folder: Path) -> Iterator[Path]:
    """Its files in natural order (2 before 10), but for hidden ones and the runs in it."""

    def natural(name: str) -> list[str | int]:
        return [int(p) if n % 2 else p for n, p in enumerate(re.split(r"([0-9]+)", name))]

    for parent, folders, names in os.walk(folder):
        if "segmented.txt" in names and "config.yaml" in names:
            folders.clear()
            names = ["segmented.txt"] if Path(parent) == folder else []
        folders[:] = sorted((f for f in folders if not f.startswith((".", "__"))), key=natural)
        yield from (Path(parent, name) for name in sorted(names, key=natural) if name[0] != ".")


def _search(folder: Path, options: ReadOptions, found: _Found) -> None:
    """Tell the transcriptions in a folder from all that lies beside them."""
    given = filter(None, (options.translation, options.reference))
    partners = {Path(path).expanduser().resolve() for path in given} - {folder.resolve()}
    partners = set(filter(os.path.exists, partners))
    files = [f for f in _walk(folder) if not any(f.resolve().is_relative_to(p) for p in partners)]
    formats = _identify_all(files, options)
    datasets = {file.parent for file, format in formats.items() if format == "cldf"}
    chosen = [f for f in formats if formats[f] == "cldf" or not datasets.intersection(f.parents)]

    def prefer(wanted: Callable[[Path], bool]) -> None:
        nonlocal chosen
        chosen = list(filter(wanted, chosen)) or chosen

    prefer(lambda file: not _ABOUT.fullmatch(file.stem))
    prefer(lambda file: file.suffix.lower() != ".wrd")  # beside phones, words are the reference
    plain = [file for file in chosen if formats[file] == "text"]
    if len(plain) == len(chosen):
        mixups.refuse_translations(plain)
    prefer(lambda file: formats[file] != "text")
    prefer(lambda file: file.suffix.lower() == ".txt" or formats[file] != "text")
    order = list(registry.FORMATS)
    first = {f.with_suffix(""): f for f in sorted(chosen, key=lambda f: -order.index(formats[f]))}
    prefer(lambda file: first[file.with_suffix("")] == file)

    mixups.refuse_exports_beside_sources(chosen)
    found.formats |= {file: formats[file] for file in chosen}
    found.passed += [file for file in files if file not in found.formats]
    found.doubtful += [f for f in plain if f.suffix == ".txt" and f.with_suffix("") not in first]


def _identify_all(files: list[Path], options: ReadOptions) -> dict[Path, str]:
    """The files that are in some format. `--format` picks its own, or else overrules them all."""
    formats = {}
    for file in files:
        try:
            readable = not is_stray(file) and file.is_file()
            format = registry.identify(file, options.encoding) if readable else None
        except UnreadableError:
            format = "table"  # no permission: reading it will say so, among the problems
        if format in registry.FORMATS:
            formats[file] = format
    if not options.format:
        return formats
    wanted = registry.named_format(options.format)
    return dict.fromkeys([file for file in formats if formats[file] == wanted] or formats, wanted)


def _describe(passed: list[Path]) -> list[str]:
    counts = Counter(file.suffix.lower() for file in passed)
    names = [file.name for file in passed if counts[file.suffix.lower()] <= 3]
    names += [
        f"{count:,} {suffix or 'other'} files" for suffix, count in counts.items() if count > 3
    ]
    return [f"passed over: {', '.join(names)}"] if passed else []
