"""From the paths that a user gives to the documents in them."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from lexiseg.errors import LexisegError
from lexiseg.formats import parallel, registry
from lexiseg.formats.options import ReadOptions
from lexiseg.formats.records import Document, UnreadableError
from lexiseg.formats.roles import TRANSLATION

# What lies beside transcriptions: media, documents, code, and the settings and backups of tools.
_STRAY = re.compile(
    r"(readme|licen[cs]e|copying|changelog|citation|thumbs)(\..*)?|~\$.*|.*~|.*\.("
    r"wav|mp[34]|flac|ogg|m4a|aiff?|mov|avi|mpe?g|jpe?g|png|gif|svg|pdf|docx?|odt|rtf|md|html?|"
    r"zip|gz|py|r|sh|praat|ya?ml|toml|ini|log|bib|xs[ld]|dtd|css|js|srt|vtt|"
    r"pfsx?|etf|typ|lng|prj|bak|old|tmp|eaf\.\d+|lift-ranges)"
)


def read_documents(paths: Sequence[Path], options: ReadOptions) -> tuple[list[Document], list[str]]:
    """The documents, and notes on the files that were passed over."""
    files: dict[str, tuple[Path, str | None]] = {}
    passed: list[Path] = []
    for path in paths:
        if path.is_dir():
            found = _choose_files(path, options, passed)
        else:
            found = {path: _format_of(path, options)}
        files |= {os.path.realpath(file): (file, format) for file, format in found.items()}
    if not files:
        raise LexisegError(f"{', '.join(map(str, paths)) or 'the input'} has no file to read")

    documents = []
    for file, format in files.values():
        try:
            documents.append(registry.read_document(file, format, options))
        except UnreadableError as error:
            if len(files) == 1:
                raise
            documents.append(Document(file, "", problems=[f"{error}; the file is left out"]))
    if not any(document.format for document in documents):
        raise LexisegError(documents[0].problems[0].removesuffix("; the file is left out"))
    # CLDF's metadata and its table, both given, are one document.
    documents = list({document.path: document for document in documents}.values())
    bare = [document for document in documents if document.is_bare]
    if bare and options.translation:
        parallel.add_translations(bare, Path(options.translation), options.encoding)
    if bare and options.text and len(bare) == len(documents):
        raise LexisegError(
            f"--text chooses a column or tier, but {bare[0].path} is read as {bare[0].format}; "
            "if it is not, give --format"
        )
    used = {document.path for document in documents}
    return documents, _describe([file for file in passed if file not in used])


def _format_of(path: Path, options: ReadOptions) -> str | None:
    if not path.exists():
        raise LexisegError(f"there is no file or folder {path}")
    if options.format:
        return registry.named_format(options.format)
    # A pipe can be read only once, so its content cannot be looked at first.
    return registry.identify(path, options.encoding) if path.is_file() else "text"


def _walk(folder: Path) -> Iterator[Path]:
    """Its files in natural order (2 before 10), but for hidden ones and earlier runs."""

    def natural(name: str) -> list[str | int]:
        return [int(p) if n % 2 else p for n, p in enumerate(re.split(r"([0-9]+)", name))]

    for parent, folders, names in os.walk(folder):
        if "segmented.txt" in names and "config.yaml" in names and Path(parent) != folder:
            folders.clear()
            continue
        folders[:] = sorted((f for f in folders if not f.startswith((".", "__"))), key=natural)
        yield from (Path(parent, name) for name in sorted(names, key=natural) if name[0] != ".")


def _choose_files(folder: Path, options: ReadOptions, passed: list[Path]) -> dict[Path, str | None]:
    """The transcriptions in a folder, with their formats. Other files are added to `passed`."""
    partners = [
        Path(given).resolve() for given in (options.translation, options.reference) if given
    ]
    partners = [path for path in partners if path.exists() and path != folder.resolve()]
    files = [f for f in _walk(folder) if not any(f.resolve().is_relative_to(p) for p in partners)]
    formats = {
        file: format
        for file in files
        if not _STRAY.fullmatch(file.name.lower()) and file.is_file()
        if (format := _identify(file, options)) in registry.FORMATS
    }
    if options.format and (wanted := registry.named_format(options.format)):
        own = {file: format for file, format in formats.items() if format == wanted}
        formats = own or dict.fromkeys(formats, wanted)

    datasets = {file.parent for file, format in formats.items() if format == "cldf"}
    chosen = [f for f in formats if formats[f] == "cldf" or not datasets.intersection(f.parents)]
    # Plain text beside anything else is notes; and words beside phones are the reference.
    chosen = [f for f in chosen if formats[f] != "text"] or chosen
    chosen = [f for f in chosen if f.suffix.lower() != ".wrd"] or chosen
    if all(formats[file] == "text" for file in chosen):
        _refuse_translations(chosen)
        chosen = [file for file in chosen if file.suffix.lower() == ".txt"] or chosen
    order = list(registry.FORMATS)
    first = {f.with_suffix(""): f for f in sorted(chosen, key=lambda f: -order.index(formats[f]))}
    kept = {file: formats[file] for file in chosen if first[file.with_suffix("")] == file}
    passed += [file for file in files if file not in kept]
    return dict(kept)


def _identify(file: Path, options: ReadOptions) -> str | None:
    try:
        return registry.identify(file, options.encoding)
    except UnreadableError:
        return "table"  # no permission: reading it will say so, among the problems


def _refuse_translations(files: list[Path]) -> None:
    """Plain text does not say its language, so a translation would be read as more of the text."""
    stems = Counter((file.parent, parallel.stem(file)) for file in files)
    twins = [f for f in files if stems[f.parent, parallel.stem(f)] > 1 and f.suffix != ".txt"]
    named = [file for file in files if _is_named_as_translation(file)]
    if suspects := (named if len(named) < len(files) else []) or twins:
        raise LexisegError(
            f"{suspects[-1]} may be a translation of the text beside it: give the text as the "
            "input, and the translations with --translation"
        )


def _is_named_as_translation(file: Path) -> bool:
    """Such as translation.txt, story.fr, story_en.txt or fr/story.txt."""
    parts = (file.parent.name, *file.name.split("."), re.split("[_ -]", file.stem)[-1])
    return any(part.isalpha() and len(part) > 1 and TRANSLATION.is_name(part) for part in parts)


def _describe(passed: list[Path]) -> list[str]:
    counts = Counter(file.suffix.lower() for file in passed)
    names = [file.name for file in passed if counts[file.suffix.lower()] <= 3]
    names += [
        f"{count:,} {suffix or 'other'} files" for suffix, count in counts.items() if count > 3
    ]
    return [f"passed over: {', '.join(names)}"] if passed else []
