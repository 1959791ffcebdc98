"""Flags that several commands share."""

import inspect
import re
from collections.abc import Callable
from dataclasses import Field, fields
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from lexiseg.errors import LexisegError
from lexiseg.formats.options import ReadOptions

Command = Callable[..., None]
_EXPONENT = re.compile(r"-?[\d.]*\d[eE][-+]?\d+")  # YAML takes 1e-3 for text

Inputs = Annotated[list[Path], Argument(metavar="INPUT", help="Files, or folders of them.")]
RunFolder = Annotated[Path, Argument(metavar="RUN", help="A finished run folder.")]
Output = Annotated[Path, Option("--output", "-o", metavar="RUN", help="The folder to write.")]
Seed = Annotated[int, Option(min=0, metavar="N", help="The same seed gives the same result.")]
Known = Annotated[
    list[Path] | None,
    Option(metavar="PATH", help="Segmented sentences, kept exactly as given. Repeatable."),
]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace earlier output of this kind.")]


def with_reading_flags(command: Command) -> Command:
    """Give `command` a flag for each field of ReadOptions. Those given arrive as `reading`."""
    options = [field for field in fields(ReadOptions) if "help" in field.metadata]

    @wraps(command)
    def with_flags(**arguments: Any) -> None:
        values = {field.name: arguments.pop(field.name) for field in options}
        given = {name: value for name, value in values.items() if value not in (None, [])}
        command(**arguments, reading=given)

    signature = inspect.signature(command)
    own = [parameter for name, parameter in signature.parameters.items() if name != "reading"]
    parameters = [*own, *map(_parameter, options)]
    with_flags.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    with_flags.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return with_flags


def parse_settings(assignments: list[str]) -> dict[str, Any]:
    """`d=1.6` and `trainer.max_epochs=5`, with values read as in a YAML file."""
    import yaml

    settings: dict[str, Any] = {}
    for assignment in assignments:
        name, equals, text = assignment.partition("=")
        try:
            value = yaml.safe_load(text)
        except yaml.YAMLError:
            value = text
        if not (name and equals):
            raise LexisegError(f"--set takes NAME=VALUE, not '{assignment}'.")
        if isinstance(value, str) and _EXPONENT.fullmatch(text):
            value = float(text)
        group, dot, inner = name.partition(".")
        if dot and not isinstance(settings.get(group, {}), dict):
            raise LexisegError(f"--set gives both '{group}' and '{name}'.")
        settings[group] = settings.get(group, {}) | {inner: value} if dot else value
    return settings


def _parameter(field: Field[Any]) -> inspect.Parameter:
    flag = "--" + field.name.replace("_", "-")
    kind: Any = str | None
    metavar = "TEXT"
    if field.name == "symbols":
        kind, flag = bool | None, "--symbols/--writing"
    elif isinstance(field.default, bool):
        kind = bool | None
    elif isinstance(field.default, tuple):
        kind, metavar = list[str] | None, "A,B"
    annotation = Annotated[kind, Option(flag, metavar=metavar, help=field.metadata["help"])]
    return inspect.Parameter(
        field.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )
