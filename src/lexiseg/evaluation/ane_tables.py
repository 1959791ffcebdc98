"""Tables of what ANE is good for: the paper's Tables 3 and 4, and its correlation with F."""

from __future__ import annotations

import statistics

from lexiseg.evaluation import published
from lexiseg.evaluation.analysis import THRESHOLDS
from lexiseg.evaluation.results import Result, grouped
from lexiseg.evaluation.table import Row, Table

NO_WORD = "(no word)"


def aligned(results: list[Result]) -> list[Result]:
    return [result for result in results if result.analysis and result.condition == "bilingual"]


def featured(results: list[Result]) -> list[Result]:
    """One aligned model for each corpus: the RNN, as in the paper, or else the best."""
    families = grouped(aligned(results), lambda result: result.corpus).values()
    return [max(family, key=lambda r: (r.arch == "rnn", r.merit)) for family in families]


def type_retrieval(results: list[Result]) -> Table:
    rows: list[Row] = []
    for result in results:
        assert result.analysis
        paper = published.counterpart(result) if result.arch == "rnn" else None
        for step, threshold in enumerate(THRESHOLDS if result.analysis.retrieval else ()):
            row: Row = {"corpus": result.corpus, "model": result.model}
            row["ANE"] = "all" if threshold == 1 else str(threshold)
            for level, counts in result.analysis.retrieval.items():
                scores = counts[step].precision, counts[step].recall, counts[step].fscore
                row[f"{level} kept"] = counts[step].predicted
                if counts[step].predicted:
                    row |= {f"{level} {m}": 100 * s for m, s in zip("PRF", scores, strict=True)}
                else:
                    row |= dict.fromkeys(f"{level} {m}" for m in "PRF")
            if paper and paper.name in published.RETRIEVAL:
                figures = zip("PRF", published.RETRIEVAL[paper.name], strict=True)
                row |= {f"paper {m}{paper.mark}": column[step] for m, column in figures}
            rows.append(row)
    note = (
        "Precision, recall and F, per cent, of the types kept at each ANE or below: by their "
        "surest (type, translation) pair, as in the paper, and by the type's own ANE."
    )
    title = "Type retrieval by ANE (the paper's Table 3)"
    return Table("type_retrieval", title, rows, ("corpus", "model"), note)


def ranked_types(results: list[Result]) -> Table:
    rows: list[Row] = []

    def add(head: Row, end: str, form: str, word: str, gold: str | None, ane: float | None) -> None:
        cells = {"type": form, "translation": word or NO_WORD, "true word": gold}
        rows.append(head | {"rank": end, "ANE": ane} | cells)

    for result in results:
        assert result.analysis
        head: Row = {"corpus": result.corpus, "model": result.model}
        ends = {"lowest": result.analysis.surest, "highest": result.analysis.least_sure}
        for end, types in ends.items():
            for item in types:
                add(head, end, item.form, item.translation, item.reference, item.ane)
        if result.arch == "rnn" and (paper := published.counterpart(result)):
            head = head | {"model": f"the paper's rnn{paper.mark}"}
            for end, entries in published.RANKED_TYPES.get(paper.name, {}).items():
                for entry in entries:
                    add(head, end, *entry, None)
    title = "Most and least confident types (the paper's Table 4)"
    note = "Each type with the translation of its surest pair, and that pair's ANE."
    return Table("ranked_types", title, rows, ("corpus", "model"), note, {"ANE": 2}, True)


def ane_points(results: list[Result]) -> list[tuple[float, float]]:
    """ANE and boundary F of each single run that has both."""
    return [
        (metrics["ane"], metrics[published.boundary_metric(result)])
        for result in results
        for metrics in result.seeds.values()
        if result.analysis and {"ane", published.boundary_metric(result)} <= metrics.keys()
    ]


def correlation(results: list[Result]) -> Table:
    rows: list[Row] = []
    for arch, family in sorted(grouped(results, lambda result: result.arch).items()):
        comparable = [result for result in family if published.boundary_fscore(result)]
        if len(comparable) < len(family) and (row := _correlation(family)):
            rows.append({"model": arch, "corpora": "all", **row})
        if row := _correlation(comparable):
            mark = max(paper.mark for paper in map(published.counterpart, comparable) if paper)
            row["paper r"] = published.CORRELATION.get(arch)
            rows.append({"model": arch, "corpora": f"the paper's{mark}", **row})
    note = (
        "Pearson's r over single runs, between ANE and boundary F (ZRC, or with edges where there "
        "are no times). The paper pools 30 runs, of three corpora in both conditions."
    )
    decimals = {"r": 2, "p": 3, "paper r": 2}
    return Table("correlation", "Correlation of ANE with F", rows, (), note, decimals)


def _correlation(results: list[Result]) -> Row | None:
    points = ane_points(results)
    if len(points) < 3 or any(len(set(values)) == 1 for values in zip(*points, strict=True)):
        return None
    from scipy.special import betainc  # slow to import, and scipy.stats is slower

    r = statistics.correlation(*zip(*points, strict=True))
    p = float(betainc(len(points) / 2 - 1, 0.5, max(0.0, 1 - r * r)))
    return {"runs": len(points), "r": r, "p": p}
