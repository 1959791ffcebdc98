"""Which column, tier or marker is the text, and which the translation: known by their names."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import lru_cache

from lexiseg.formats import characters as chars
from lexiseg.formats.options import ReadOptions
from lexiseg.formats.records import Document, UnreadableError

EXPORTED = "lexiseg-"  # begins the name of every tier that `export` adds
EXPORTED_WORDS = "lexiseg-words"
UNRANKED = 1000

_LANGUAGES = (
    "english|french|francais|spanish|espanol|castellano|portuguese|portugues|russian|русский|"
    "german|deutsch|italian|italiano|dutch|indonesian|indonesia|malay|chinese|mandarin|japanese|"
    "arabic|hindi|nepali|swahili|tok pisin|bislama|anglais|ingles"
)
_CODES = "eng?|fra?|fre|es|spa|pt|por|rus?|deu?|ger|ita?|ind|zh|cmn|tpi"
_TRANSLATING = r"transl\w*|traduc\w*|traduz\w*|ubersetzung\w*|перевод|terjemahan|vertaling"
_TRANSCRIBING = r"transcri(?!ber)\w*|trascri\w*|transkri\w*|транскрипция|текст"
_ASIDES = (
    r"notes?|comments?|title|id|ref|mor(ph|f)\w*|pos|type|number|no|date|lang\w*|status|speaker"
)
_BOOKKEEPING = "(audio|sound|wav) ?(file)?|file ?(name)?|(start|begin|end)( time)?|duration"


@dataclass(frozen=True)
class Role:
    name: str  # also its flag
    names: tuple[str, ...]  # patterns for a whole name, the most conventional first
    mentions: tuple[str, ...] = ()  # the same for a part of a name
    never: str = _ASIDES  # a part that rules a mention out

    def fits(self, name: str) -> bool:
        return self.rank(name) < UNRANKED

    def is_name(self, name: str) -> bool:
        return self.rank(name) < len(self.names)

    def rank(self, name: str) -> int:
        return _rank(self, name)


@lru_cache(maxsize=4096)
def _rank(role: Role, name: str) -> int:
    plain = _plain(name)
    for rank, pattern in enumerate(role.names):
        if re.fullmatch(pattern, plain):
            return rank
    if not re.search(rf"\b({role.never})\b", plain):
        for rank, pattern in enumerate(role.mentions, len(role.names)):
            if re.search(rf"\b({pattern})\b", plain):
                return rank
    return UNRANKED


def _plain(name: str) -> str:
    """Lower-case words, without accents, digits or the speaker after an @."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name.partition("@")[0] or name)
    name = re.sub("[\u0300-\u0305\u0307-\u036f]", "", chars.nfd(name))
    return " ".join(re.findall(r"[^\W\d_]+", chars.nfc(name).lower()))


_WORDS = "words?|wd|wrd|mots?|palabras?|w|ort mau"
TEXT = Role(
    "text",
    (
        _TRANSCRIBING,
        "tx|primary text",
        "text|txt|t|texte|texto|trs|xv",
        "utterances?|utt|sentences?|phrases?|vernacular",
        "ipa|phonemic|phonetic|phones?|phonemes?|unsegmented",
        "orthography|orthographic|ortho?|ort|or|source|src|original|example",
    ),
    (
        _TRANSCRIBING,
        "tx|txt|text|trs",
        "utterances?|utt|sentences?|phrases?|vernacular",
        r"ipa|phonemic|phonetic|ortho\w*|ortogra\w*",
    ),
    f"{_ASIDES}|{_TRANSLATING}|{_WORDS}|free|gls|gloss\\w*|lit|segnum|ft|english",
)
TRANSLATION = Role(
    "translation",
    (
        f"(free )?({_TRANSLATING})( text| libre)?|ft|free|l|xe",
        f"(ft|tr|tl|trans) ?({_CODES}|e)",
        f"ft ?[a-z]{{1,3}}|f[egnr]?|tl|tf|trad|x[nr]|{_LANGUAGES}",
        f"((text|sentence) )?({_CODES})|trans|tr|meaning|target|tgt",
    ),
    (f"{_TRANSLATING}|trad|ft|phrase gls|free", f"{_LANGUAGES}|phrase lit"),
    f"{_ASIDES}|{_WORDS}|gloss|{_TRANSCRIBING}",
)
WORDS = Role("reference", (_WORDS,), (_WORDS,), f"{_ASIDES}|gls|gloss\\w*|{_TRANSLATING}")
PHONES = Role("text", ("phones?|phonemes?|phons?|phn|segments?|mau",), ("phones?|phonemes?|phn",))
ID = Role("id", ("((utterance|utt|sentence|segment|example) ?)?id", "ref|reference"))
SPEAKER = Role("speaker", ("(speaker|participant)( id| name)?|spk|who|locuteur|hablante",))


def requested(role: Role, names: Iterable[str], options: ReadOptions) -> list[str] | None:
    """The names that the user asked for, now or in the run whose conventions these are."""
    names = list(names)
    wanted = getattr(options, role.name)
    earlier = (options.conventions or {}).get(role.name)
    if wanted is None:
        return (matching(earlier, names) or None) if earlier else None
    return matching(wanted, names)


def without_exported(options: ReadOptions) -> ReadOptions:
    """Exported words are read in any case, unless another tier is asked for."""
    return replace(options, text=None) if (options.text or "").startswith(EXPORTED) else options


def chose_exported(document: Document) -> None:
    document.spaces = "words"
    document.chose("words from tier", EXPORTED_WORDS)


def matching(wanted: str, names: Sequence[str]) -> list[str]:
    """By name, by the part before an @ or by a pattern with *; commas separate several."""
    if wanted in names:
        return [wanted]

    def folded(name: str) -> str:
        return chars.nfc(name).strip().lstrip("\\%").casefold()

    parts = [folded(part) for part in (wanted, *wanted.split(","))]
    return [
        name
        for name in names
        if any(
            part in (folded(name), folded(name.partition("@")[0]))
            or ("*" in part and fnmatchcase(folded(name), part))
            for part in parts
        )
    ]


def best(role: Role, names: Iterable[str]) -> list[str]:
    """Those with the most conventional name."""
    ranks = {name: role.rank(name) for name in names}
    top = min(ranks.values(), default=UNRANKED)
    return [name for name, rank in ranks.items() if rank == top < UNRANKED]


def fullest(ranks: Mapping[str, int], counts: Mapping[str, int]) -> str | None:
    """The best-ranked candidate, unless another covers more than twice as many utterances."""
    filled = [name for name, rank in ranks.items() if rank < UNRANKED and counts[name]]
    most = max((counts[name] for name in filled), default=0)
    full = [name for name in filled if 2 * counts[name] >= most]
    return min(full, key=lambda name: (ranks[name], counts[name] < 0.9 * most), default=None)


def choose_text(
    document: Document, kind: str, counts: Mapping[str, int], options: ReadOptions
) -> str:
    """The one `kind` (column, marker) to read. `counts` has each one's non-empty values."""
    chosen = requested(TEXT, counts, options)
    if chosen is None:
        rest = [name for name, count in counts.items() if count and could_be_text(name)]
        chosen = best(TEXT, counts) or best(WORDS, counts) or (rest if len(rest) == 1 else [])
    if len(chosen) != 1 or not counts[chosen[0]]:
        raise cannot_choose(document, TEXT, kind, counts, options)
    document.chose(f"text from {kind}", chosen[0])
    return chosen[0]


def choose_translation(
    document: Document,
    kind: str,
    counts: Mapping[str, int],
    options: ReadOptions,
    ranks: Mapping[str, int] | None = None,
) -> str | None:
    """The same for translations, which a file may lack. `ranks` stands in for their names'."""
    ranks = ranks or {name: TRANSLATION.rank(name) for name in counts}
    asked = requested(TRANSLATION, counts, options)
    if asked == []:
        raise cannot_choose(document, TRANSLATION, kind, counts, options)
    chosen = fullest(dict.fromkeys(asked, 0) if asked else ranks, counts)
    if options.no_translations:
        return chosen
    if chosen:
        document.chose(f"translations from {kind}", chosen)
    others = {name: n for name, n in counts.items() if n and name != chosen}
    # With none chosen, any name that means nothing to us may be that of a language.
    unknown = {name for name in others if not (chosen or is_aside(name) or WORDS.fits(name))}
    others = {name: n for name, n in others.items() if name in unknown or ranks[name] < UNRANKED}
    if others and not asked:
        document.notes.append(f"--translation can choose: {listed(others)}")
    return chosen


def cannot_choose(
    document: Document, role: Role, kind: str, counts: Mapping[str, int], options: ReadOptions
) -> UnreadableError:
    if not counts:
        return UnreadableError(f"{document.path} has no {kind} with a {role.name} in it")
    wanted = getattr(options, role.name)
    cause = f"no single {kind} is {wanted!r}" if wanted else f"which {kind} is the {role.name}?"
    return UnreadableError(
        f"{document.path}: {cause}{':' * bool(wanted)} choose with --{role.name} among "
        f"{listed(counts)}"
    )


def listed(counts: Mapping[str, int]) -> str:
    shown = [f"{name[:40]!r} ({count:,})" for name, count in list(counts.items())[:40]]
    return ", ".join(shown) + ", …" * (len(counts) > len(shown))


def could_be_text(name: str) -> bool:
    if name in ("#", "№") or re.fullmatch(_BOOKKEEPING, _plain(name)):
        return False
    return not (is_aside(name) or any(role.fits(name) for role in (TRANSLATION, ID, SPEAKER)))


def is_aside(name: str) -> bool:
    """Whether it is called notes, a gloss, a reference or the like."""
    return bool(re.search(rf"\b({_ASIDES}|glos+\w*|gls|ge|mb|ps|nt|comm?)\b", _plain(name)))
