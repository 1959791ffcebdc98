"""Says how the input was read."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from lexiseg.dataset import Dataset, Reading
from lexiseg.formats.phones import Conventions
from lexiseg.formats.records import Document
from lexiseg.formats.roles import listed
from lexiseg.wording import counted


def account(
    dataset: Dataset,
    documents: Sequence[Document],
    conventions: Conventions,
    dropped: Mapping[str, int],
    notes: Sequence[str],
    wordless: int,
) -> Reading:
    corpus = dataset.corpus
    problems = tuple(problem for document in documents for problem in document.problems)
    choices = Counter(
        choice for document in documents for choice in dict.fromkeys(document.choices)
    )
    chosen = f" ({_briefly(choices)})" if choices else ""
    translated = sum(map(bool, corpus.translations))
    summary = (
        f"{counted(len(corpus), 'utterance')} "
        f"({f'{translated:,} translated' if translated else 'no translations'}), "
        f"{counted(len(corpus.phones), 'phone')} of {counted(len(corpus.inventory), 'kind')}"
        f"{_sources(documents)}{chosen}. "
        f"{_spaces(dataset, conventions)}{_writing(conventions)}."
    )
    if wordless:
        summary += f" {counted(wordless, 'utterance')} with no phones left out."
    if problems:
        summary += f" {counted(len(problems), 'problem')} in the input."

    remarks = Counter(note for document in documents for note in dict.fromkeys(document.notes))
    tallies = {f"{what} {name!r}": count for (what, name), count in choices.items()} | remarks
    details = [
        f"{line} ({counted(count, 'file')})" if len(documents) > 1 else line
        for line, count in tallies.items()
    ]
    if speakers := Counter(u.speaker for u in dataset.utterances if u.speaker):
        details.append(f"speakers: {listed(speakers)}")
    if conventions.digraphs:
        details.append(f"digraphs: {' '.join(conventions.digraphs)}")
    if dropped:
        details.append(f"dropped as punctuation: {listed(dict(Counter(dropped).most_common()))}")
    return Reading(summary, (*details, *notes), problems)


def _briefly(choices: Counter[tuple[str, str]]) -> str:
    names = defaultdict(list)
    for (what, name), _ in choices.most_common():
        names[what].append(repr(name))
    return "; ".join(
        f"{what} {', '.join(n[:2])}{', …' * (len(n) > 2)}" for what, n in names.items()
    )


def _sources(documents: Sequence[Document]) -> str:
    if len(documents) == 1:
        path = documents[0].path
        return f" in {path.name}, read as {documents[0].format}" if path else ""
    formats = Counter(document.format for document in documents if document.format)
    return f" in {counted(formats.total(), 'file')}, read as {' and '.join(formats)}"


def _spaces(dataset: Dataset, conventions: Conventions) -> str:
    ends = dataset.reference.ends if dataset.reference else None
    words = (
        "" if ends is None else f"{counted(int(ends.sum()), 'word')}, hidden and used for scores"
    )
    if dataset.times is not None:
        scored = f", against {words or 'timed words'}" if dataset.reference else ""
        return f"Timed phones, with silences kept as boundaries{scored}"
    if conventions.spaces == "pauses":
        return "Spaces are kept as boundaries"
    if conventions.spaces == "phones":
        marked = f" and {conventions.word_separator!r} marks {words}" if words else ""
        return f"Spaces separate phones{marked}"
    return (
        f"{conventions.word_separator or 'Spaces'} mark {words}" if words else "No words are marked"
    )


def _writing(conventions: Conventions) -> str:
    if conventions.phone_separator:
        return f"; {conventions.phone_separator!r} separates phones"
    if conventions.separated:
        return ""
    if conventions.symbols:
        return "; capitals and signs are phones"
    kept = f", but for {' '.join(conventions.letters)}" if conventions.letters else ""
    return f"; capitals are folded and punctuation is dropped{kept}"
