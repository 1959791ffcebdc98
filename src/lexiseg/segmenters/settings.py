"""Checks of a model's settings, each failing with a line that names the setting."""

from __future__ import annotations

from collections.abc import Collection
from math import inf
from typing import Any

from lexiseg.errors import LexisegError


def check_choice(name: str, value: str, choices: Collection[str]) -> str:
    if not isinstance(value, str) or value not in choices:
        raise LexisegError(f"'{name}' cannot be '{value}'. Choose from: {', '.join(choices)}.")
    return value


def check_number(name: str, value: float, least: float, most: float = inf) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not least <= value <= most:
        bounds = f"of at least {least}" if most == inf else f"from {least} to {most}"
        raise LexisegError(f"'{name}' must be a number {bounds}, not '{value}'.")
    return value


def check_d(d: Any, most: float) -> float | None:
    """The length penalty's exponent, or None for "auto"."""
    return None if d == "auto" else float(check_number("d", d, 1, most))


def check_count(name: str, value: int, least: int = 1, most: float = inf) -> int:
    if check_number(name, value, least, most) % 1:
        raise LexisegError(f"'{name}' must be a whole number, not '{value}'.")
    return int(value)


def check_flag(name: str, value: bool) -> bool:
    if not isinstance(value, bool):
        raise LexisegError(f"'{name}' must be true or false, not '{value}'.")
    return value
