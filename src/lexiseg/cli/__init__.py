"""The `lexiseg` command. Each command imports what it needs when it runs, so help is quick."""

import sys
from collections.abc import Sequence
from typing import NoReturn

from lexiseg.cli.commands import app
from lexiseg.errors import LexisegError


def main(arguments: Sequence[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):  # a terminal that lacks IPA is no reason to fail
            stream.reconfigure(errors="backslashreplace")
    try:
        app(arguments, prog_name="lexiseg")
    except LexisegError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        _fail("out of memory; try a part of the input, or another model")


def _fail(message: str) -> NoReturn:
    print("Error:", " ".join(message.splitlines()), file=sys.stderr)
    sys.exit(1)
