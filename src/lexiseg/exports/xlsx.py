"""A workbook with the lexicon on one sheet and the segmented utterances on another."""

from __future__ import annotations

from collections.abc import Sequence
from io import BytesIO

from xlsxwriter import Workbook

from lexiseg.errors import LexisegError
from lexiseg.exports import ExportOptions
from lexiseg.exports.interlinear import headwords, lines
from lexiseg.runs.run import Run

# Column names, and their widths in characters.
_LEXICON = {
    "form": 22,
    "count": 9,
    "confidence": 13,
    "translations": 40,
    "example": 60,
    "example translation": 60,
}
_UTTERANCES = {"id": 22, "transcription": 70, "translation": 70, "as written": 70}


def write(run: Run, options: ExportOptions) -> bytes:
    lexicon = [
        (
            headword.text,
            headword.entry.count,
            headword.entry.confidence and round(headword.entry.confidence, 4),
            "; ".join(word for word, _ in headword.entry.translations),
            headword.example.text,
            headword.example.utterance.translation,
        )
        for headword in headwords(run, options.min_confidence)
    ]
    utterances = [
        (line.utterance.id, line.text, line.utterance.translation, line.utterance.text)
        for line in lines(run)
    ]
    file = BytesIO()
    with Workbook(file, {"in_memory": True}) as workbook:
        _add_sheet(workbook, "lexicon", _LEXICON, lexicon)
        _add_sheet(workbook, "utterances", _UTTERANCES, utterances)
    return file.getvalue()


def _add_sheet(
    workbook: Workbook,
    name: str,
    columns: dict[str, int],
    rows: Sequence[Sequence[str | float | None]],
) -> None:
    sheet = workbook.add_worksheet(name)
    text = workbook.add_format({"num_format": "@"})  # =ka stays text, even after an edit
    for column, width in enumerate(columns.values()):
        sheet.set_column(column, column, width)
    sheet.write_row(0, 0, columns, workbook.add_format({"bold": True}))
    for row, cells in enumerate(rows, 1):
        for column, cell in enumerate(cells):
            if cell is None or cell == "":
                continue
            if not isinstance(cell, str):
                sheet.write_number(row, column, cell)
            elif sheet.write_string(row, column, cell, text):
                raise LexisegError(
                    f"Row {row + 1:,} of the sheet '{name}' is past the limits of a spreadsheet: "
                    "1,048,576 rows, and 32,767 characters in a cell."
                )
    sheet.freeze_panes(1, 1)
    sheet.autofilter(0, 0, len(rows), len(columns) - 1)
