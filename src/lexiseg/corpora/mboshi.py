"""The Mboshi corpus: as written, as force-aligned phones, and as units discovered from speech."""

from __future__ import annotations

import html
from collections.abc import Mapping

from lexiseg.corpora.source import Source, in_folder
from lexiseg.corpora.timed import ZRC, timed_dataset
from lexiseg.corpora.written import written_dataset
from lexiseg.dataset import Dataset
from lexiseg.segmenters.settings import check_choice

CREDIT = "Mboshi (Godard et al. 2018; Boito et al. 2019)."
LANGUAGES = ("fr", "en", "de", "es", "pt")
SPLITS = {"all": ("train", "dev"), "train": ("train",), "dev": ("dev",)}
SOURCE = Source(
    "mmboshi.tar.gz",
    "https://github.com/mzboito/mmboshi/archive/b401085bba31e6765d899d1fbf1bd1dfc2229ece.tar.gz",
    r"5k/(train|dev)/\w\w/[^/]+\.(mb\.cleaned|fr\.cleaned\.noPunct|en|de|es|pt)"
    r"|5k/labs/gold_sil/[^/]+\.phn",
    "3d0656501896744700298b4cb8f20ca8",
)
ALIGNED = "mboshi/5k/graphemic/out"


def load_written(translation: str, split: str) -> Dataset:
    files, translations = _read(translation, split)
    texts = list(_sentences(files, "mb", split).values())
    return written_dataset(CREDIT, translations, texts, list(translations.values()))


def load_phones(translation: str, split: str) -> Dataset:
    _, translations = _read(translation, split)
    aligned = ZRC.read()
    return _timed(in_folder(aligned, f"{ALIGNED}/phn"), aligned, translations)


def load_units(translation: str, split: str) -> Dataset:
    files, translations = _read(translation, split)
    return _timed(in_folder(files, "5k/labs/gold_sil"), ZRC.read(), translations)


def _timed(
    phones: Mapping[str, str], aligned: Mapping[str, str], translations: Mapping[str, str]
) -> Dataset:
    words = in_folder(aligned, f"{ALIGNED}/wrd")
    return timed_dataset(CREDIT, {name: phones[name] for name in translations}, words, translations)


def _read(language: str, split: str) -> tuple[dict[str, str], dict[str, str]]:
    """The archive's files, and the split's translations by id."""
    check_choice("translation", language, LANGUAGES)
    check_choice("split", split, SPLITS)
    files = SOURCE.read()
    return files, _sentences(files, language, split)


def _sentences(files: Mapping[str, str], language: str, split: str) -> dict[str, str]:
    return {
        name: html.unescape(text.strip())  # the French has `l&apos;` for `l'`
        for part in SPLITS[split]
        for name, text in in_folder(files, f"5k/{part}/{language}").items()
    }
