"""Child-directed English in Brent's alphabet of one character per phone."""

from __future__ import annotations

from lexiseg.corpora.source import Source
from lexiseg.corpora.written import written_dataset
from lexiseg.dataset import Dataset

CREDIT = "Brent (Bernstein Ratner 1987; Brent 1999; from CHILDES)."
SOURCE = Source(
    "br-phono.txt",
    "https://raw.githubusercontent.com/kamperh/dpdp_aernn/"
    "41092253a3819783aaf036d253ed83a065e128f3/data/br-phono.txt",
    "",
    "5b60442c6721f8242568107cd1000179",
)


def load() -> Dataset:
    lines = SOURCE.read()[SOURCE.file].splitlines()
    return written_dataset(CREDIT, map(str, range(1, len(lines) + 1)), lines, symbols=True)
