"""English with simulated deletion of final /t/ and /d/: a stand-in for Buckeye, of its size."""

from __future__ import annotations

import random
from collections.abc import Sequence

from lexiseg.corpora import tatoeba
from lexiseg.corpora.alternation import Word, alternating_dataset
from lexiseg.dataset import Dataset
from lexiseg.segmenters.settings import check_count

# Near Buckeye's overall rates.
DELETION_RATES = {
    "t": {"consonant": 0.38, "vowel": 0.14, "pause": 0.14},
    "d": {"consonant": 0.68, "vowel": 0.40, "pause": 0.25},
}


def load(sentences: int) -> Dataset:
    count = check_count("sentences", sentences, most=tatoeba.SAMPLE_SIZE)
    draws = random.Random(0)
    spoken = [speak(sentence.words, draws) for sentence in tatoeba.sample()[:count]]
    ids = [str(number) for number in range(1, count + 1)]
    return alternating_dataset(f"{tatoeba.CREDIT} The deletions are simulated.", ids, spoken)


def speak(words: Sequence[tuple[str, ...]], draws: random.Random) -> list[Word]:
    """`words` are in CMUdict phones, where only vowels carry a stress digit."""
    starts = ["vowel" if word[0][-1].isdigit() else "consonant" for word in words]
    spoken = []
    for word, context in zip(words, [*starts[1:], "pause"], strict=True):
        underlying = tuple(phone.rstrip("012").lower() for phone in word)
        rates = DELETION_RATES.get(underlying[-1])
        deleted = rates and len(underlying) > 1 and draws.random() < rates[context]
        spoken.append(Word(underlying[:-1] if deleted else underlying, underlying))
    return spoken
