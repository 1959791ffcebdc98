"""Short views of an input and of a result: as rows for the terminal, as HTML for notebooks."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from html import escape

from lexiseg.dataset import Dataset
from lexiseg.runs.run import Run
from lexiseg.wording import counted

SHOWN = 10  # rows of each table
_SCORES = {
    "token_fscore": "token F",
    "boundary_noedge_fscore": "boundary F",
    "type_fscore": "type F",
    "boundary_zrc_fscore": "ZeroSpeech boundary F",
    "underlying_type_fscore": "underlying type F",
}
Columns = dict[str, list[str]]


def headline(run: Run) -> str:
    words = f"{counted(len(run.forms), 'word')} ({len(run.lexicon):,} distinct)"
    utterances = counted(len(run.dataset.corpus), "utterance")
    return f"{run.config['arch']['name']} found {words} in {utterances}"


def score_line(run: Run) -> str:
    """Empty where there was no reference."""
    names = [name for name in _SCORES if name in run.metrics]
    scores = ", ".join(f"{_SCORES[name]} {run.metrics[name]:.3f}" for name in names)
    return scores and f"Against the input's own word boundaries: {scores}."


def top_of_lexicon(run: Run) -> Columns:
    entries = run.lexicon[:SHOWN]
    return _filled(
        {
            "form": [entry.form for entry in entries],
            "count": [f"{entry.count:,}" for entry in entries],
            "confidence": ["" if e.confidence is None else f"{e.confidence:.2f}" for e in entries],
            "translations": [", ".join(word for word, _ in e.translations[:3]) for e in entries],
        }
    )


def first_utterances(dataset: Dataset, count: int = SHOWN) -> Columns:
    corpus, utterances = dataset.corpus, dataset.utterances[:count]
    phones = (
        corpus.phones[corpus.offsets[u] : corpus.offsets[u + 1]] for u in range(len(utterances))
    )
    return _filled(
        {
            "id": [utterance.id for utterance in utterances],
            "text": [utterance.text for utterance in utterances],
            "phones": [" ".join(corpus.inventory[phone] for phone in row) for row in phones],
            "translation": [utterance.translation for utterance in utterances],
        }
    )


def input_html(dataset: Dataset) -> str:
    reading = dataset.reading
    lines = (reading.summary, *reading.details, *reading.problems)
    return _paragraphs(lines) + _table(first_utterances(dataset))


def result_html(run: Run) -> str:
    utterances = {
        "words": [" ".join(row) for row in run.by_utterance(run.forms)[:SHOWN]],
        "translation": [utterance.translation for utterance in run.dataset.utterances[:SHOWN]],
    }
    lines = _paragraphs((f"{headline(run)}.", score_line(run)))
    return lines + _table(_filled(utterances)) + _table(top_of_lexicon(run))


def _filled(columns: Columns) -> Columns:
    return {name: cells for name, cells in columns.items() if any(cells)}


def _paragraphs(lines: Iterable[str]) -> str:
    return "".join(f"<p>{escape(line)}</p>" for line in lines if line)


def _table(columns: Columns) -> str:
    def row(tag: str, cells: Sequence[str]) -> str:
        start = f'<{tag} style="text-align:left">'
        return "<tr>" + "".join(f"{start}{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(row("td", cells) for cells in zip(*columns.values(), strict=True))
    # The classes keep MathJax from reading the text between two dollar signs as a formula.
    start = '<table class="tex2jax_ignore mathjax_ignore">'
    return f"{start}<thead>{row('th', list(columns))}</thead><tbody>{body}</tbody></table>"
