"""A ZeroSpeech class file: for each word type, the stretches of speech where it was found."""

from __future__ import annotations

from lexiseg.errors import LexisegError
from lexiseg.exports import ExportOptions
from lexiseg.exports.interlinear import lines
from lexiseg.exports.recordings import recording_name
from lexiseg.runs.run import Run


def write(run: Run, options: ExportOptions) -> bytes:
    if run.dataset.times is None:
        raise LexisegError(
            "A ZeroSpeech class file needs the times of the phones, and this run's input had none."
        )
    rows = []
    for line in lines(run):
        name = "_".join(recording_name(run, line).split())  # spaces divide the fields
        for start, end in (word.times or (0, 0) for word in line.words):
            # The evaluation refuses a whole file for one word with no duration.
            rows.append(f"{name} {start:.6f} {end:.6f}\n" if end - start >= 1e-6 else "")
    classes = ("".join(rows[token] for token in entry.tokens) for entry in run.lexicon)
    return "".join(
        f"Class {n}\n{text}\n" for n, text in enumerate(filter(None, classes), 1)
    ).encode()
