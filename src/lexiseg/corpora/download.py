"""Downloads that show their progress and carry on where they were cut off."""

from __future__ import annotations

from http import HTTPStatus
from http.client import HTTPException
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from filelock import FileLock
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TransferSpeedColumn

ATTEMPTS = 3
TIMEOUT_SECONDS = 20


def download(url: str, target: Path) -> None:
    """`target` appears only once it is whole. Raises OSError if it cannot be had."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f"{target.name}.part")
    # The jobs of a sweep all ask at once: one downloads while the others wait.
    with FileLock(target.with_name(f"{target.name}.lock")):
        if target.exists():
            return
        for _ in range(ATTEMPTS):
            if _fetch_rest(url, partial):
                partial.replace(target)
                return
    raise ConnectionError("the connection kept breaking")


def _fetch_rest(url: str, partial: Path) -> bool:
    """Add what `partial` lacks, and say whether it is now whole."""
    held = partial.stat().st_size if partial.exists() else 0
    request = Request(url, headers={"Range": f"bytes={held}-"} if held else {})
    try:
        response = urlopen(request, timeout=TIMEOUT_SECONDS)
    except HTTPError as error:
        if error.code != HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE:
            raise
        partial.unlink()
        return False
    if response.status != HTTPStatus.PARTIAL_CONTENT:
        held = 0  # the server starts again from the top
    total = None if response.length is None else held + response.length
    columns = ("{task.description}", BarColumn(), DownloadColumn(), TransferSpeedColumn())
    progress = Progress(*columns, console=Console(stderr=True))
    with response, progress, partial.open("ab" if held else "wb") as file:
        task = progress.add_task(f"Downloading {partial.stem}", total=total, completed=held)
        try:
            while chunk := response.read1(1 << 16):
                progress.advance(task, file.write(chunk))
        except (HTTPException, ConnectionError, TimeoutError):
            return False
        return total in (None, file.tell())
