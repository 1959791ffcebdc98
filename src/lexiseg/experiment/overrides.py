"""Turns KEY=VALUE arguments as people type them into what Hydra's grammar needs."""

from __future__ import annotations

import os
import re

from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.override_parser.types import Override, Quote, QuotedString
from hydra.errors import HydraException

from lexiseg.errors import LexisegError

MOST_SEEDS = 10_000
_SEEDS = re.compile(r"\d+(-\d+)?(,\d+(-\d+)?)*")


def rewrite(argument: str) -> str:
    key, equals, value = argument.partition("=")
    name = key.lstrip("+")
    if not equals and not key.startswith("~"):
        raise LexisegError(f"'{argument}' is not of the form KEY=VALUE, such as arch=rnn.")
    if not value or re.fullmatch(r"""(['"]).*\1""", value):
        return argument
    if name == "seed" and _SEEDS.fullmatch(value):
        return f"{key}={','.join(map(str, _seeds(value)))}"
    if name == "output_dir" or _is_one_path(name, value):
        return f"{key}={_quoted(value)}"
    if parse(argument):
        return argument
    is_list = value.startswith("[") and value.endswith("]")
    items = ",".join(map(_quoted, (value[1:-1] if is_list else value).split(",")))
    return f"{key}=[{items}]" if is_list else f"{key}={items}"


def per_job(argument: str) -> str:
    """Make a model's or a corpus's setting a sweep over its one value.

    Hydra first composes a sweep's fixed overrides with the default groups, where they may not
    fit: `-m arch=rnn,cnn arch.size=32` must not depend on the default model having a size.
    """
    key, _, value = argument.partition("=")
    override = parse(argument)
    if key == "arch.threads":  # the launcher reads it
        return argument
    if key.startswith(("arch.", "corpus.")) and override and not override.is_sweep_override():
        return f"{key}=choice({value or _quoted('')})"
    return argument


def parse(argument: str) -> Override | None:
    try:
        return OverridesParser.create().parse_overrides([argument])[0]
    except HydraException:
        return None


def _seeds(ranges: str) -> list[int]:
    seeds: list[int] = []
    for part in ranges.split(","):
        start, _, stop = part.partition("-")
        first, last = int(start), int(stop or start)
        if last < first:
            raise LexisegError(f"The seeds {part} run backwards. Write {last}-{first}.")
        if last - first >= MOST_SEEDS:
            raise LexisegError(f"The seeds {part} are more than the limit of {MOST_SEEDS:,}.")
        seeds += range(first, last + 1)
    return list(dict.fromkeys(seeds))


def _is_one_path(name: str, value: str) -> bool:
    """A comma makes a sweep, unless there is a file of just that name."""
    may_be_path = name == "corpus.path" or (name.startswith("corpus.") and "," in value)
    return may_be_path and os.path.exists(os.path.expanduser(value))  # noqa: PTH110, PTH111


def _quoted(text: str) -> str:
    if text.startswith("~/"):  # shells leave it alone after `corpus.path=`
        text = os.path.expanduser(text)  # noqa: PTH111
    return QuotedString(text, Quote.single).with_quotes()
