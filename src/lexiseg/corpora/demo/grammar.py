"""Draws a sentence's meaning, and says it in English and in French."""

from __future__ import annotations

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from importlib import resources
from typing import TypeVar

import yaml

T = TypeVar("T")

# French persons are counted 0 to 5, from je to ils.
HE_OR_SHE, THEY = 2, 5
PRONOUNS = [
    ("aɪ", "je", 0),
    ("ʃi", "elle", HE_OR_SHE),
    ("wi", "nous", 3),
    ("hi", "il", HE_OR_SHE),
    ("ju", "tu", 1),
    ("ðeɪ", "ils", THEY),
]
# English; French masculine, feminine, and before a vowel where that differs.
SINGULAR = [("ðə", "le la"), ("ə", "un une"), ("maɪ", "mon ma mon"), ("ðɪs", "ce cette cet")]
SINGULAR += [("jʊɹ", "ton ta ton"), ("hɝ", "son sa son"), ("aʊɹ", "notre notre")]
PLURAL = [("ðə", "les"), ("tu", "deux"), ("maɪ", "mes"), ("ðiz", "ces"), ("θɹi", "trois")]
PLURAL += [("ðɛɹ", "leurs"), ("faɪv", "cinq"), ("sɛvən", "sept")]
# English, its form after he or she, and the French forms.
MODALS = [
    ("wɪl", "wɪl", "vais vas va allons allez vont"),
    ("wɑnt tə", "wɑnts tə", "veux veux veut voulons voulez veulent"),
    ("kæn", "kæn", "peux peux peut pouvons pouvez peuvent"),
    ("mʌst", "mʌst", "dois dois doit devons devez doivent"),
]
AVOIR = ("ai", "as", "a", "avons", "avez", "ont")
ER_ENDINGS = ("e", "es", "e", "ons", "ez", "ent")
ENGLISH_VOWEL, FRENCH_VOWEL = "[aeiouæɑɔəɛɝɪʊʌ]", "[aeiouâéèœh]"


@dataclass(frozen=True)
class Phrase:
    english: str = ""
    french: str = ""
    person: int = HE_OR_SHE
    feminine: bool = False

    def __add__(self, other: Phrase) -> Phrase:
        return Phrase(f"{self.english} {other.english}", f"{self.french} {other.french}")


class Generator:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        file = resources.files("lexiseg.corpora.demo") / "vocabulary.yaml"
        self.words = yaml.safe_load(file.read_text("utf-8"))

    def sentence(self) -> tuple[str, str]:
        phrase = self._description() if self._chance(0.15) else self._event()
        english = " ".join(phrase.english.split())
        english = re.sub(f"(?<!\\S)ə (?={ENGLISH_VOWEL})", "ən ", english)
        english = re.sub(f"(?<!\\S)ðə (?={ENGLISH_VOWEL})", "ði ", english)
        french = " ".join(phrase.french.split())
        french = re.sub(f"\\b(je|le|la|ne) (?={FRENCH_VOWEL})", lambda m: m[1][0] + "'", french)
        french = french.replace(" de le ", " du ")
        return english, f"{french[0].upper()}{french[1:]}."

    def _description(self) -> Phrase:
        kind = self._draw(list(self.words["nouns"]))
        subject = self._noun_phrase(kind, definite=True, adjective_rate=0)
        plural = subject.person == THEY
        copula = Phrase("ɑɹ", "sont") if plural else Phrase("ɪz", "est")
        degree = Phrase("vɛɹi", "très") if self._chance(0.3) else Phrase()
        return subject + copula + degree + self._adjective(kind, subject.feminine, plural)[0]

    def _event(self) -> Phrase:
        pronoun = self._chance(0.55)
        subject = Phrase(*self._draw(PRONOUNS)) if pronoun else self._noun_phrase("person")
        objects, *verb = self._entry(self.words["verbs"])
        tense = self._draw(["past", "present", "modal"])
        negated = tense != "modal" and self._chance(0.15)
        if tense == "modal":
            base, third, french = self._draw(MODALS)
            english = third if subject.person == HE_OR_SHE else base
            phrase = subject + Phrase(english, french.split()[subject.person])
            phrase += Phrase(verb[0], verb[2])
        else:
            phrase = subject + _conjugate(verb, subject.person, tense == "past", negated)
        if objects != "-":
            # After a negation, French would turn `un` into `de`.
            phrase += self._noun_phrase(self.random.choice(objects.split()), definite=negated)
        if self._chance(0.7 if objects == "-" else 0.1):
            phrase += self._fixed_phrase(self.words["prepositions"])
            phrase += self._noun_phrase("place", definite=True)
        if self._chance(0.12):
            phrase += self._fixed_phrase(self.words["times"][tense])
        return phrase

    def _noun_phrase(
        self, kind: str, definite: bool = False, adjective_rate: float = 0.25
    ) -> Phrase:
        english, french, gender, *plurals = self._entry(self.words["nouns"][kind])
        feminine, plural = gender == "f", kind != "place" and self._chance(0.25)
        if plural:
            english, french = plurals or (_with_s(english), f"{french}s")
        phrase = Phrase(english, french)
        if self._chance(adjective_rate):
            adjective, before = self._adjective(kind, feminine, plural)
            words = (adjective.french, french) if before else (french, adjective.french)
            phrase = Phrase(f"{adjective.english} {english}", " ".join(words))
        choices = PLURAL if plural else SINGULAR
        determiner, spelled = self._draw([c for c in choices if not (definite and c[0] == "ə")])
        forms = spelled.split()
        form = forms[0 if plural else feminine]
        if len(forms) == 3 and form != "cette" and re.match(FRENCH_VOWEL, phrase.french):
            form = forms[2]
        phrase = Phrase(determiner, form) + phrase
        return Phrase(phrase.english, phrase.french, THEY if plural else HE_OR_SHE, feminine)

    def _adjective(self, kind: str, feminine: bool, plural: bool) -> tuple[Phrase, bool]:
        """The adjective, and whether French puts it before the noun."""
        fitting = [entry for entry in self.words["adjectives"] if kind in entry.split(",")[0]]
        _, english, *forms, side = self._entry(fitting)
        french = forms[feminine]
        if plural and french[-1] not in "sx":
            french += "s"
        return Phrase(english, french), side == "before"

    def _fixed_phrase(self, entries: Sequence[str]) -> Phrase:
        english, french = self._entry(entries)
        return Phrase(english, french)

    def _entry(self, entries: Sequence[str]) -> list[str]:
        return self._draw(entries).split(", ")

    def _draw(self, choices: Sequence[T]) -> T:
        """Zipf's law: the chance of a choice falls with its rank."""
        weights = [1 / (rank + 1.5) for rank in range(len(choices))]
        return self.random.choices(choices, weights)[0]

    def _chance(self, probability: float) -> bool:
        return self.random.random() < probability


def _conjugate(verb: Sequence[str], person: int, past: bool, negated: bool) -> Phrase:
    base, past_form, infinitive, *irregular = verb
    stem = infinitive.removesuffix("er")
    participle = irregular[0] if irregular else f"{stem}é"
    present = irregular[1].split()[person] if irregular else stem + ER_ENDINGS[person]
    if past:
        english, auxiliary, finite, rest = past_form, "dɪd", AVOIR[person], participle
    elif person == HE_OR_SHE:
        english, auxiliary, finite, rest = _with_s(base), "dʌz", present, ""
    else:
        english, auxiliary, finite, rest = base, "du", present, ""
    if negated:
        return Phrase(f"{auxiliary} nɑt {base}", f"ne {finite} pas {rest}")
    return Phrase(english, f"{finite} {rest}")


def _with_s(word: str) -> str:
    """The English plural or third person, whose sound depends on the phone before it."""
    return word + ("ɪz" if word[-1] in "szʃʒ" else "s" if word[-1] in "ptkfθ" else "z")
