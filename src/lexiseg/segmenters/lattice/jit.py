"""Compiled kernels, and the threads that run them."""

from __future__ import annotations

import hashlib
import logging
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event

Function = TypeVar("Function", bound=Callable[..., Any])
Item = TypeVar("Item")
Result = TypeVar("Result")

_WORKER = "lexiseg-kernel"

# glibc gives freed arrays back to the system, and every pass then pays to fault them in again.
# Once it has seen a block this large freed, it keeps them.
np.empty(31 << 20, np.uint8)

# Widens an argument, or numba would compile the callee again for each literal and each width.
wide = cast(Callable[[Any], int], np.int64)
# An index that is never negative, which spares an inner loop the test for that.
unsigned = cast(Callable[[Any], int], np.uint64)


def kernel(function: Function) -> Function:
    """Compile on first use and cache on disk: in the user's cache if the install is read-only.

    Kernels release the GIL and are spread over plain threads by `in_threads`. That compiles
    several times faster than numba's own parallel loops.
    """
    # numba notices edits to a kernel's own file, but not to the kernels and constants it imports.
    function.__qualname__ += _digest(Path(function.__code__.co_filename).parent)
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


@cache
def _digest(folder: Path) -> str:
    """Of the files with kernels, there and in the lattice. It becomes part of the cache's name."""
    files = sorted({*folder.glob("*.py"), *Path(__file__).parent.glob("*.py")})
    sources = [source for source in map(Path.read_bytes, files) if b"kernel\ndef " in source]
    return "_" + hashlib.sha256(b"".join(sources)).hexdigest()[:8]


def inline_kernel(function: Function) -> Function:
    """A step in the inner loop of other kernels, where passing arrays would cost more than it."""
    return cast(Function, numba.njit(inline="always")(function))


def thread_count() -> int:
    """The usable cores, or NUMBA_NUM_THREADS; 1 within `in_threads`, which has filled them."""
    if threading.current_thread().name.startswith(_WORKER):
        return 1
    return int(numba.config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]


def in_threads(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    """`map`, on as many threads as there are cores."""
    items = list(items)
    if min(thread_count(), len(items)) <= 1:
        return [function(item) for item in items]
    pool = ThreadPoolExecutor(thread_count(), _WORKER)
    try:
        return list(pool.map(function, items))
    finally:
        pool.shutdown(cancel_futures=True)


def together(*tasks: Callable[[], Any]) -> list[Any]:
    """The results of unlike tasks that need not wait for each other. Give the longest first."""
    return in_threads(lambda task: task(), tasks)


class _CompileNotice(event.Listener):
    given = False

    def on_start(self, started: event.Event) -> None:
        ours = started.data["dispatcher"].py_func.__module__.startswith("lexiseg.")
        if ours and not self.given:
            self.given = True
            logging.getLogger("lexiseg").warning(
                "Compiling for this machine: up to half a minute, once per install."
            )

    def on_end(self, ended: event.Event) -> None:
        """Nothing more to say."""


event.register("numba:compile", _CompileNotice())
