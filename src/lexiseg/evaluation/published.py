"""Published figures, and the corpora that they may stand beside.

"The paper" is Boito, Villavicencio and Besacier, Empirical Evaluation of Sequence-to-Sequence
Models for Word Discovery in Low-resource Settings. "The slides" are Johnson, Pater, Staubs and
Dupoux, Sign constraints on feature weights improve a joint model of word segmentation and
phonology. Scores are per cent, as printed there.
"""

from __future__ import annotations

from dataclasses import dataclass

from lexiseg.evaluation.analysis import WordCounts
from lexiseg.evaluation.results import Result

STAND_IN = "†"
STAND_IN_NOTE = f"{STAND_IN} Measured on other data, for which this corpus is only a stand-in."


@dataclass(frozen=True)
class Counterpart:
    """The published corpus that one of ours is, or stands in for."""

    name: str
    utterances: int | None  # ours has this many when it is whole
    is_stand_in: bool = False

    @property
    def mark(self) -> str:
        return STAND_IN if self.is_stand_in else ""


_COUNTERPARTS = {
    "mboshi-phones": Counterpart("MB 5K", 5130),
    "librispeech5k": Counterpart("EN 5K", 5130),
    "en5k": Counterpart("EN 5K", 5130, is_stand_in=True),
    "en33k": Counterpart("EN 33K", 33192, is_stand_in=True),
    "buckeye": Counterpart("Buckeye", None),
    "english-td": Counterpart("Buckeye", 33192, is_stand_in=True),
}

# Table 1: utterances, then the side that is segmented, then its French translation.
STATISTICS = {
    "EN 33K": (
        33192,
        WordCounts(21083, 381044, 4.37, 11.48),
        WordCounts(33135, 467475, 4.57, 14.08),
    ),
    "EN 5K": (5130, WordCounts(8740, 59090, 4.38, 11.52), WordCounts(12226, 72670, 4.57, 14.17)),
    "MB 5K": (5130, WordCounts(6633, 30556, 4.18, 5.96), WordCounts(5162, 42715, 4.39, 8.33)),
}

# Table 2, and dpseg from its discussion: ZeroSpeech boundary F.
_BOUNDARY_F = {
    ("EN 33K", "bilingual"): {"rnn": 77.1, "cnn": 71.3, "transformer": 52.7, "dpseg": 89.8},
    ("EN 33K", "monolingual"): {"rnn": 99.8, "cnn": 98.6, "transformer": 94.9},
    ("EN 5K", "bilingual"): {"rnn": 70.4, "cnn": 55.9, "transformer": 52.5, "dpseg": 87.93},
    ("EN 5K", "monolingual"): {"rnn": 99.3, "cnn": 98.8, "transformer": 80.9},
    ("MB 5K", "bilingual"): {"rnn": 74.0, "cnn": 68.2, "transformer": 66.4, "dpseg": 77.0},
    ("MB 5K", "monolingual"): {"rnn": 92.5, "cnn": 89.8, "transformer": 83.5},
}

# Table 3, for the RNN and pair ANE: precision, recall and F at each threshold.
RETRIEVAL = {
    "EN 5K": (
        (70.97, 55.43, 44.99, 32.81, 23.37, 18.54, 16.23, 15.21, 15.01, 15.01),
        (0.50, 3.85, 12.51, 21.76, 28.17, 32.41, 34.34, 35.16, 35.31, 35.34),
        (1.00, 7.20, 19.58, 26.17, 25.54, 23.59, 22.04, 21.23, 21.06, 21.07),
    ),
    "MB 5K": (
        (72.13, 49.02, 38.18, 32.63, 27.93, 24.73, 23.00, 22.17, 22.06, 22.06),
        (0.57, 2.89, 8.14, 16.61, 23.44, 27.61, 30.12, 30.95, 31.05, 31.05),
        (1.12, 5.46, 13.41, 22.01, 25.49, 26.09, 26.08, 25.84, 25.80, 25.80),
    ),
}

# Table 4, for the RNN: type, translation ("" is the end of the sentence), and the true word.
RANKED_TYPES = {
    "EN 5K": {
        "lowest": (
            ("SER1", "", "sir"),
            ("HHAH1SH", "chut", "hush"),
            ("FIH1SHER0", "fisher", "fisher"),
            ("KLER1K", "clerc", "clerk"),
            ("KIH1S", "embrasse", "kiss"),
        ),
        "highest": (
            ("AH0", "convenable", "a"),
            ("IH1", "ah", "no"),
            ("D", "riant", "no"),
            ("N", "obéit", "no"),
            ("YUW1", "diable", "you"),
        ),
    }
}

# Pearson's r of ANE with boundary F, over the three corpora in both conditions.
CORRELATION = {"rnn": -0.98, "cnn": -0.97, "transformer": -0.66}

# The slides' overall scores on Buckeye: mean and, where given, deviation over 40 runs.
PHONOLOGY: dict[str, dict[str, tuple[float, float | None]]] = {
    "Johnson et al.": {
        "token": (76.0, 1.0),
        "underlying_type": (37.0, 2.0),
        "deleted_t": (58.0, 3.0),
        "deleted_d": (62.0, 19.0),
    },
    "Börschinger et al. 2013": {"token": (72.0, None), "deleted_t": (56.0, None)},
}


def counterpart(result: Result) -> Counterpart | None:
    """The corpus whose published scores may stand beside this result."""
    return _if_comparable(_COUNTERPARTS.get(result.corpus_name), result)


def counted_corpus(result: Result) -> Counterpart | None:
    """The same for statistics: the paper counts Mboshi's written text, but segments its phones."""
    name = "mboshi-phones" if result.corpus_name == "mboshi" else result.corpus_name
    return _if_comparable(_COUNTERPARTS.get(name), result)


def _if_comparable(found: Counterpart | None, result: Result) -> Counterpart | None:
    """None for a part of a corpus, another translation, or a run that had help."""
    settings = result.settings
    if found is None or found.utterances not in (None, result.facts.utterances):
        return None
    had_help = any(key.startswith(("guidance.", "trained_on.")) for key in settings)
    return None if had_help or settings.get("corpus.translation", "fr") != "fr" else found


def boundary_fscore(result: Result) -> float | None:
    found = counterpart(result)
    return _BOUNDARY_F.get((found.name, result.condition), {}).get(result.arch) if found else None


def boundary_metric(result: Result) -> str:
    """The paper's measure or, without times, the nearest to it."""
    timed = "boundary_zrc_fscore"
    return timed if timed in result.metrics else "boundary_all_fscore"
