"""Tables of corpora and scores: the paper's Tables 1 and 2, and the slides' table."""

from __future__ import annotations

from collections.abc import Mapping

from lexiseg.evaluation import published
from lexiseg.evaluation.analysis import WordCounts
from lexiseg.evaluation.results import Result, grouped
from lexiseg.evaluation.table import Row, Table, per_cent

FLOOR = "(floor)"
_OTHER_SCORES = {
    "type F": "type_fscore",
    "inner F": "boundary_noedge_fscore",
    "edges F": "boundary_all_fscore",
    "ZRC F": "boundary_zrc_fscore",
}


def corpus_statistics(results: list[Result]) -> Table:
    rows: list[Row] = []
    for corpus, family in grouped(results, lambda result: result.corpus).items():
        first = family[0]  # bilingual if there is one; the other's "translation" is the reference
        translation = first.facts.translation if first.condition == "bilingual" else None
        rows.append(_side(corpus, "words", first.facts.utterances, first.facts.words))
        if translation:
            rows.append(_side(corpus, "translations", None, translation))
        paper = next(filter(None, map(published.counted_corpus, family)), None)
        if paper and paper.name in published.STATISTICS:
            utterances, words, french = published.STATISTICS[paper.name]
            label = f"paper's {paper.name}{paper.mark}"
            rows.append(_side(label, "words", utterances, words))
            if translation:
                rows.append(_side(label, "translations", None, french))
    return Table(
        "corpora",
        "Corpora (the paper's Table 1)",
        rows,
        note="Words are those of the reference. Length is in phones, or letters of a translation.",
        decimals={"mean length": 2, "per utt.": 2},
    )


def _side(corpus: str, side: str, utterances: int | None, counts: WordCounts | None) -> Row:
    row: Row = {"corpus": corpus, "side": side, "utts": utterances}
    if counts:
        row |= {"types": counts.types, "tokens": counts.tokens}
        row |= {"mean length": counts.length, "per utt.": counts.per_utterance}
    return row


def fscores(results: list[Result]) -> Table:
    rows: list[Row] = []
    for family in grouped(results, lambda result: (result.corpus, result.condition)).values():
        rows += [_scores(result) for result in sorted(family, key=lambda result: -result.merit)]
        # Known sentences are left out of a run's scores, and so out of its floor.
        plain = min(family, key=lambda result: "guidance.digest" in result.settings)
        if floor := plain.facts.floor:
            row: Row = {"corpus": plain.corpus, "condition": plain.condition, "model": FLOOR}
            columns = {"token F": "token_fscore", **_OTHER_SCORES}
            rows.append(row | {column: per_cent(floor.get(key)) for column, key in columns.items()})
    note = (
        "Per cent, after averaging the seeds; mean and sd are of single seeds' token F. Boundary F "
        "is given without utterance edges (inner), with them (edges) and, for timed corpora, as "
        f"ZeroSpeech counts it (ZRC, the paper's measure). {FLOOR} cuts only at pauses."
    )
    if any("(+" in result.corpus + result.model for result in results):
        note += " (+n) stands for n more settings, which results.csv lists."
    if not all(result.facts.floor for result in results):
        note += " A corpus without a reference has no scores."
    title = "F-scores (the paper's Table 2)"
    return Table("fscores", title, rows, ("corpus", "condition"), note, {"ANE": 2})


def _scores(result: Result) -> Row:
    paper, is_averaged = published.counterpart(result), len(result.seeds) > 1
    return {
        "corpus": result.corpus,
        "condition": result.condition,
        "model": result.model,
        "seeds": len(result.seeds),
        "token F": per_cent(result.metrics.get("token_fscore")),
        "mean": per_cent(result.mean("token_fscore")) if is_averaged else None,
        "sd": per_cent(result.deviation("token_fscore")),
        **{column: per_cent(result.metrics.get(key)) for column, key in _OTHER_SCORES.items()},
        f"paper{paper.mark if paper else ''}": published.boundary_fscore(result),
        "ANE": result.metrics.get("ane") if result.analysis else None,
    }


def phonology(results: list[Result]) -> Table:
    rows: list[Row] = []
    scored = (r for r in results if r.arch == "maxent" and "underlying_type_fscore" in r.metrics)
    for corpus, family in grouped(scored, lambda result: result.corpus).items():
        labels = {"token": "token", "underlying_type": "lexicon"}
        labels |= {name: f"/{name.removeprefix('deleted_')}/" for name in deleted_names(family)}
        for result in family:
            figures = {name: _mean_and_deviation(result, f"{name}_fscore") for name in labels}
            head: Row = {"corpus": corpus, "model": result.model, "seeds": len(result.seeds)}
            rows.append(head | _with_deviations(labels, figures))
        paper = next(filter(None, map(published.counterpart, family)), None)
        if paper and paper.name == "Buckeye":
            for authors, printed in published.PHONOLOGY.items():
                head = {"corpus": corpus, "model": authors + paper.mark}
                rows.append(head | _with_deviations(labels, printed))
    note = (
        "Per cent: mean and deviation over single seeds, for surface tokens, the lexicon of "
        "underlying types, and each deleted phone."
    )
    return Table("phonology", "Phonology (the slides' table)", rows, ("corpus",), note)


def _with_deviations(
    labels: dict[str, str], figures: Mapping[str, tuple[float | None, float | None]]
) -> Row:
    row: Row = {}
    for name, label in labels.items():
        row[f"{label} F"], row[f"{label} sd"] = figures.get(name, (None, None))
    return row


def deleted_names(results: list[Result]) -> list[str]:
    """Such as "deleted_t", for each phone that the reference or a model has deleted."""
    keys = {key for result in results for metrics in result.seeds.values() for key in metrics}
    scores = (key for key in keys if key.startswith("deleted_") and key.endswith("_fscore"))
    return sorted((key.removesuffix("_fscore") for key in scores), reverse=True)


def _mean_and_deviation(result: Result, metric: str) -> tuple[float | None, float | None]:
    return per_cent(result.mean(metric)), per_cent(result.deviation(metric))
