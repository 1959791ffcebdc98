"""Where the named corpora's files come from: LEXISEG_DATA, the user's cache, or their publisher."""

from __future__ import annotations

import hashlib
import json
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_cache_path

from lexiseg.errors import LexisegError


@dataclass(frozen=True)
class Source:
    file: str
    url: str
    members: str  # a pattern for the files that we use, below the archive's top folder
    digest: str  # of those files alone, so that a repacked or trimmed archive passes

    def read(self) -> dict[str, str]:
        """The text of each file that we use, by its path. Nothing is unpacked to disk."""
        path = self._locate()
        # Walking an archive of tens of thousands of files takes seconds, so it is done once.
        key = hashlib.sha256(path.read_bytes() + self.digest.encode()).hexdigest()[:16]
        unpacked = _cache() / f"{self.file}.{key}.json"
        with suppress(OSError, ValueError):
            return dict(json.loads(unpacked.read_bytes()))
        try:
            texts = {name: data.decode("utf-8") for name, data in self._members(path)}
        except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError):
            texts = {}
        if digest_of(texts) != self.digest:
            raise LexisegError(
                f"{path} is damaged or is another version. Delete it, or replace it with {self.url}"
            )
        with suppress(OSError):  # a half-written copy is not JSON, and gets written again
            unpacked.parent.mkdir(parents=True, exist_ok=True)
            unpacked.write_text(json.dumps(texts), "utf-8")
        return texts

    def _locate(self) -> Path:
        data = os.environ.get("LEXISEG_DATA")
        cached = _cache() / self.file
        if data and (given := Path(data).expanduser() / self.file).is_file():
            return given
        if not cached.is_file():
            from lexiseg.corpora.download import download

            try:
                download(self.url, cached)
            except OSError as error:
                raise LexisegError(
                    f"Cannot download {self.url} ({getattr(error, 'reason', error)}). Save it as "
                    f"{cached}, or as {self.file} in the folder that LEXISEG_DATA names."
                ) from error
        return cached

    def _members(self, path: Path) -> Iterator[tuple[str, bytes]]:
        wanted = re.compile(f"[^/]+/({self.members})").fullmatch
        if self.file.endswith(".tar.gz"):
            with tarfile.open(path) as tar:
                for member in tar:
                    if (match := wanted(member.name)) and (file := tar.extractfile(member)):
                        yield match[1], file.read()
        elif self.file.endswith(".zip"):
            with zipfile.ZipFile(path) as archive:
                for match in filter(None, map(wanted, archive.namelist())):
                    yield match[1], archive.read(match[0])
        else:
            yield self.file, path.read_bytes()


def digest_of(texts: Mapping[str, str]) -> str:
    lines = {name: text.splitlines() for name, text in texts.items()}
    return hashlib.sha256(json.dumps(lines, sort_keys=True).encode()).hexdigest()[:32]


def in_folder(texts: Mapping[str, str], folder: str) -> dict[str, str]:
    """The texts in `folder`, by their file's name up to the first dot, in that name's order."""
    prefix = f"{folder}/"
    names = (name for name in texts if name.startswith(prefix))
    return dict(sorted((name[len(prefix) :].partition(".")[0], texts[name]) for name in names))


def _cache() -> Path:
    return user_cache_path("lexiseg")
