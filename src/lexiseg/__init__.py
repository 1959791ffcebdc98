"""Word discovery from unsegmented phone sequences."""

from typing import TYPE_CHECKING, Any

from lexiseg.errors import LexisegError

if TYPE_CHECKING:
    from lexiseg.api import Result, load, read, score, segment

__version__ = "0.2.0"
__all__ = ["LexisegError", "Result", "load", "read", "score", "segment"]


def __getattr__(name: str) -> Any:
    """The API is imported on first use, so that `lexiseg --help` does not wait for numpy."""
    if name not in __all__:
        raise AttributeError(f"module 'lexiseg' has no attribute '{name}'")
    from lexiseg import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
