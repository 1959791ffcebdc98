"""The user's own copy of the Buckeye corpus (Pitt et al. 2007), with final /t/ and /d/ deletion.

As in Börschinger et al. 2013, a word is spoken as in the dictionary, but for a final /t/ or /d/
that the speaker left out.
"""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from lexiseg.corpora.alternation import Word, alternating_dataset
from lexiseg.dataset import Dataset, Utterance
from lexiseg.errors import LexisegError

CREDIT = "Buckeye (Pitt et al. 2007)."
_ROW_START = re.compile(r"\s*(-?\d+\.?\d*)\s+\d+\s+(.*)")
_ZIP_DEPTH = 3  # the corpus, a speaker, a recording


class _Row(NamedTuple):
    line: int
    time: float  # of its end
    text: str  # label; dictionary phones; spoken phones; tag


def load(path: str | None) -> Dataset:
    """`path` is a .words file, a zip as downloaded, or a folder that holds either."""
    if not path:
        raise LexisegError("Buckeye needs registration. Give your own copy with corpus.path=…")
    root = Path(str(path)).expanduser()
    if not root.exists():
        raise LexisegError(f"There is no file or folder {root}.")
    # By name, so that a zip beside its unpacked files counts once.
    recordings = {
        name: data
        for file in (sorted(root.rglob("*")) if root.is_dir() else [root])
        if file.suffix in (".words", ".zip") and file.is_file()
        for name, data in _recordings(file, file.read_bytes(), _ZIP_DEPTH)
    }
    problems: list[str] = []
    found = [
        utterance
        for name in sorted(recordings)
        for utterance in _utterances(name, recordings[name].decode("latin-1"), problems)
    ]
    if not found:
        raise LexisegError(f"{root} holds no Buckeye .words file with words in it.")
    ids = [heard.id for heard, _ in found]
    dataset = alternating_dataset(CREDIT, ids, [words for _, words in found])
    utterances = tuple(
        replace(heard, text=read.text)
        for (heard, _), read in zip(found, dataset.utterances, strict=True)
    )
    reading = replace(dataset.reading, problems=tuple(problems))
    return replace(dataset, utterances=utterances, reading=reading)


def _recordings(file: Path, data: bytes, depth: int) -> Iterator[tuple[str, bytes]]:
    if file.name.startswith("._"):  # macOS keeps file attributes under such names
        return
    if file.suffix == ".words":
        yield file.stem, data
    elif depth:
        try:
            with zipfile.ZipFile(io.BytesIO(data)) as archive:
                for name in archive.namelist():
                    if name.endswith((".words", ".zip")):
                        yield from _recordings(file / name, archive.read(name), depth - 1)
        except (zipfile.BadZipFile, zlib.error) as error:
            raise LexisegError(f"{file} is not a whole zip file ({error}).") from error


def _utterances(name: str, text: str, problems: list[str]) -> list[tuple[Utterance, list[Word]]]:
    """Runs of words. Silence, noise, the interviewer and unreadable rows all end one."""
    rows = _rows(name, text, problems)
    words = [_word(name, row, problems) for row in rows]
    found: list[tuple[Utterance, list[Word]]] = []
    for is_word, run in groupby(range(len(rows)), key=lambda index: words[index] is not None):
        if not is_word:
            continue
        indices = list(run)
        utterance = Utterance(f"{name}-{len(found) + 1}", speaker=name[:3])
        start, end = rows[indices[0] - 1].time if indices[0] else 0.0, rows[indices[-1]].time
        if 0 <= start < end:
            utterance = replace(utterance, start=start, end=end)
        found.append((utterance, [word for index in indices if (word := words[index])]))
    return found


def _rows(name: str, text: str, problems: list[str]) -> list[_Row]:
    lines = [line.strip() for line in text.split("\n")]
    if "#" not in lines:
        problems.append(f"{name}.words: left out, as no line '#' ends its header")
        return []
    rows: list[_Row] = []
    first = lines.index("#") + 1
    for number, line in enumerate(lines[first:], first + 1):
        if match := _ROW_START.fullmatch(line):
            rows.append(_Row(number, float(match[1]), match[2]))
        elif line and rows and rows[-1].text.count(";") < 3:  # the row above wraps
            rows[-1] = rows[-1]._replace(text=f"{rows[-1].text} {line}")
        elif line:
            problems.append(f"{name}.words line {number}: left out, as it is not a row")
    return rows


def _word(name: str, row: _Row, problems: list[str]) -> Word | None:
    label, *transcriptions = row.text.split(";")
    if label.startswith(("<", "{")):
        return None
    # The last field is the tag, however many come before it.
    phones = [tuple(field.split()) for field in transcriptions[:-1]]
    if not phones or not phones[0]:
        problems.append(f"{name}.words line {row.line}: left out, as it has no dictionary phones")
        return None
    underlying = phones[0]
    if len(phones) == 1:
        problems.append(f"{name}.words line {row.line}: no spoken phones, so nothing is deleted")
        return Word(underlying, underlying)
    deleted = underlying[-1] in ("t", "d") and phones[1][-1:] != underlying[-1:]
    return Word(underlying[:-1] if deleted and len(underlying) > 1 else underlying, underlying)
