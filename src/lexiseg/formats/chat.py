"""CHAT, the format of CHILDES and TalkBank."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from lexiseg.formats import roles
from lexiseg.formats.files import read_lines
from lexiseg.formats.options import ReadOptions
from lexiseg.formats.records import Document, Record, one_line

_MAIN = "main"
_TRANSLATIONS = {"%eng": 0, "%xeng": 0, "%tra": 1, "%xtra": 1, "%trans": 1}
_TIER = re.compile(r"([*%][^:\s]+):\s*(.*)")
_BULLET = re.compile(r'\x15[^\x15]*\x15|%(?:snd|mov):"[^"]*"\S*|•[\d_]+•')
_TIMES = re.compile(r"(\d+)_(\d+)-?\W*$")
# Comments, retracing and overlap codes; pauses; stuttered parts; the marks of groups and of CA.
_CODES = re.compile(
    r"\[[^\[\]]*\]|\([\d:]*\.+\d*\)|↫[^↫]*↫|[⌈⌉⌊⌋]\d?|[<>‹›“”„‡↑↓⇗↗→↘⇘∞≈≋≡∙∆∇°▔▁☺♋⁎⁇∬∮§⁑〔〕⤇⤆∾↻≠]"
)
# Events and fragments, terminators, omitted words, old pauses, and what nobody understood.
_NO_WORD = re.compile(r"[&+0#].*|(?:xxx?|yyy?|www)(?:@.*)?|\W+")
_IN_WORD = re.compile(r"[@$].*|[():^\x01\x02]")
_IN_PHONES = re.compile(r"\([\d:]*\.+\d*\)|[‹›.^]|(?<!\S)\*(?!\S)")


@dataclass
class _Turn:
    line: int
    speaker: str
    tiers: dict[str, str] = field(default_factory=dict)


def read(path: Path, options: ReadOptions) -> Document:
    document = Document(path, "CHAT", spaces="words")
    turns = _read_turns(document, read_lines(path, options.encoding))
    counts = Counter(name for turn in turns for name in turn.tiers)
    asked = roles.requested(roles.TEXT, counts, options)
    if asked == []:
        raise roles.cannot_choose(document, roles.TEXT, "tier", counts, options)
    text = asked[0] if asked else _MAIN
    document.chose("text from tier", text)
    if text == _MAIN and counts["%pho"]:
        document.notes.append("--text pho reads the phonetic tier")
    others = {name: count for name, count in counts.items() if name not in (text, _MAIN)}
    ranks = {name: _TRANSLATIONS.get(name, roles.UNRANKED) for name in others}
    translation = roles.choose_translation(document, "tier", others, options, ranks)
    clean = _phonetic if text.endswith(("pho", "mod")) else _spoken_words
    for number, turn in enumerate(turns, 1):
        record = Record(str(number), clean(turn.tiers.get(text, "")), speaker=turn.speaker)
        record.translation = one_line(_BULLET.sub(" ", turn.tiers.get(translation or "", "")))
        bullets = _BULLET.findall(turn.tiers[_MAIN])
        if times := [found for bullet in bullets if (found := _TIMES.search(bullet))]:
            record.start, record.end = int(times[0][1]) / 1000, int(times[-1][2]) / 1000
        document.records.append(record)
    return document


def _read_turns(document: Document, lines: list[str]) -> list[_Turn]:
    turns: list[_Turn] = []
    tiers: dict[str, str] = {}  # where dependent tiers go; those of a broken turn go nowhere
    name = ""
    for number, line in enumerate(lines, 1):
        tier = _TIER.match(line)
        if tier and line[0] == "*":
            turns.append(_Turn(number, tier[1][1:]))
            tiers, name = turns[-1].tiers, _MAIN
            tiers[name] = tier[2]
        elif tier:
            name = tier[1]
            tiers[name] = f"{tiers.get(name, '')} {tier[2]}"
        elif line[:1] == "@":
            name = ""
        elif line[:1] in ("\t", " "):
            if name:
                tiers[name] += line
        elif line:
            document.report(number, "neither a header, an utterance nor a tier; left out")
            tiers, name = (tiers if line[0] == "%" else {}), ""
    return turns


def _spoken_words(tier: str) -> str:
    """The words as CLAN counts them: with what was retraced, and with shortened words in full."""
    words = _CODES.sub(lambda code: " " * (code[0][0] in "[("), _BULLET.sub(" ", tier)).split()
    return " ".join(_IN_WORD.sub("", word) for word in words if not _NO_WORD.fullmatch(word))


def _phonetic(tier: str) -> str:
    return one_line(_IN_PHONES.sub("", _BULLET.sub(" ", tier)))
