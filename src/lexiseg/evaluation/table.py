"""A table of results, and its two printed forms."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from rich import box
from rich.console import Console
from rich.table import Table as RichTable
from rich.text import Text

from lexiseg.evaluation.published import STAND_IN, STAND_IN_NOTE
from lexiseg.evaluation.results import grouped

Row = dict[str, str | float | None]
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_MARKUP = re.compile(r"[\\`*\[\]<>|&~$]|(?<!\w)_|_(?!\w)|__+")


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    rows: list[Row]  # a key that a row lacks is an empty cell
    sections: tuple[str, ...] = ()  # columns that are printed as headings, a part under each
    note: str = ""
    decimals: Mapping[str, int] = field(default_factory=dict)  # by column; 1 if not given
    has_corpus_text: bool = False

    def records(self) -> list[Row]:
        """The rows, each with every column."""
        columns = _filled_columns(self.rows)
        return [{column: row.get(column) for column in columns} for row in self.rows]

    def print(self, console: Console) -> None:
        console.print(Text(f"\n{self.title}", "bold underline"))
        for heading, columns, rows in self._parts():
            table = RichTable(box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1))
            for column, is_text in columns.items():
                # Two-line headings keep columns of figures narrow. Only text may wrap.
                name = printable(column)
                if is_text:
                    table.add_column(Text(name), overflow="fold")
                else:
                    table.add_column(
                        Text("\n".join(name.rsplit(" ", 1))), justify="right", no_wrap=True
                    )
            for row in rows:
                table.add_row(*(Text(printable(cell)) for cell in row))
            console.print(Text(f"\n{printable(heading)}" if heading else "", "bold"), table)
        if notes := self._notes():
            console.print(Text(f"\n{notes}", "dim"), width=min(console.width, 100))

    def markdown(self) -> str:
        def line(cells: list[str]) -> str:
            return f"| {' | '.join(cells)} |"

        blocks = [f"## {self.title}"]
        for heading, columns, rows in self._parts():
            rule = ["---" if is_text else "---:" for is_text in columns.values()]
            header, *body = ([escaped(cell) for cell in row] for row in (list(columns), *rows))
            blocks += [f"### {escaped(heading)}"] if heading else []
            blocks.append("\n".join(map(line, (header, rule, *body))))
        return "\n\n".join([*blocks, self._notes()]).rstrip()

    def _parts(self) -> Iterator[tuple[str, dict[str, bool], list[list[str]]]]:
        """Each part's heading, its columns (and whether they hold text), and its cells."""
        parts = grouped(self.rows, lambda row: ", ".join(str(row[key]) for key in self.sections))
        for heading, rows in parts.items():
            columns = {
                column: any(isinstance(row.get(column), str) for row in rows)
                for column in _filled_columns(rows)
                if column not in self.sections
            }
            yield (
                heading,
                columns,
                [[self._cell(row, column) for column in columns] for row in rows],
            )

    def _cell(self, row: Row, column: str) -> str:
        value = row.get(column)
        if isinstance(value, float):
            return f"{value:,.{self.decimals.get(column.rstrip(STAND_IN), 1)}f}"
        return f"{value:,}" if isinstance(value, int) else value or ""

    def _notes(self) -> str:
        is_marked = any(STAND_IN in str(row) for row in self.records())
        return f"{self.note} {STAND_IN_NOTE if is_marked else ''}".strip()


def _filled_columns(rows: list[Row]) -> list[str]:
    columns = dict.fromkeys(column for row in rows for column in row)
    return [column for column in columns if any(row.get(column) is not None for row in rows)]


def per_cent(share: float | None) -> float | None:
    return None if share is None else 100 * share


def printable(text: str) -> str:
    """Without the characters that steer a terminal, or reorder the rest of a line."""
    return _CONTROL.sub(" ", text)


def escaped(text: str) -> str:
    """As Markdown that shows the text itself."""
    return _MARKUP.sub(lambda match: "".join(f"\\{sign}" for sign in match[0]), printable(text))
