"""Plots across models: accuracy against time, ANE against F, and alignment heat maps."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, NullFormatter

from lexiseg.evaluation.analysis import Heatmap
from lexiseg.evaluation.ane_tables import NO_WORD, ane_points
from lexiseg.evaluation.drawing import Drawing, add_legend, looks, panels
from lexiseg.evaluation.results import Result, grouped
from lexiseg.evaluation.table import printable


def accuracy_against_time(results: list[Result]) -> Iterator[Drawing]:
    # The floor is drawn as a line, and the monolingual condition has seen the answer.
    shown = [r for r in results if r.arch != "pauses" and r.condition == "bilingual"]
    shown = [result for result in shown if result.facts.floor and result.mean("seconds")]
    if len(shown) < 2:
        return
    corpora = grouped(shown, lambda result: result.corpus)
    look = looks(sorted(result.arch for result in shown))
    figure, grid = panels("Accuracy against time, mean of single seeds", len(corpora))
    for axes, (corpus, family) in zip(grid, corpora.items(), strict=True):
        floor = family[0].facts.floor
        has_tokens = "token_fscore" in floor
        metric = "token_fscore" if has_tokens else "boundary_zrc_fscore"
        for arch, variants in grouped(family, lambda result: result.arch).items():
            seconds = [result.mean("seconds") or 0 for result in variants]
            scores = [100 * (result.mean(metric) or 0) for result in variants]
            axes.scatter(seconds, scores, label=arch, **look[arch])
            labels = [printable(result.model) for result in variants]
            named = sorted(zip(scores, seconds, labels, strict=True))
            # A sweep's labels would cover the plot, so only its best point is named.
            for score, time, label in named if len(named) < 3 else [(*named[-1][:2], arch)]:
                point = time, score
                axes.annotate(label, point, (0, 5), textcoords="offset points", ha="center", size=7)
        axes.axhline(100 * floor[metric], color="grey", linestyle="--", label="(floor)")
        axes.set(title=printable(corpus), xscale="log", xlabel="seconds to train and segment")
        axes.set_ylabel("token F" if has_tokens else "boundary F (ZRC)")
        axes.margins(0.12)
        left, right = axes.get_xlim()
        axes.set_xlim(min(left, right / 12), right)  # a whole decade, so that some tick shows
        axes.xaxis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
        axes.xaxis.set_minor_formatter(NullFormatter())
    add_legend(figure)
    yield Drawing("accuracy against time", figure)


def ane_against_f(results: list[Result]) -> Iterator[Drawing]:
    shown = [result for result in results if ane_points([result])]
    if len(ane_points(shown)) < 3:
        return
    corpora = grouped(shown, lambda result: result.corpus)
    look = looks(sorted(result.arch for result in shown))
    figure, grid = panels("ANE against boundary F, a point for each run", len(corpora))
    for axes, (corpus, family) in zip(grid, corpora.items(), strict=True):
        for result in family:
            anes, scores = np.array(ane_points([result])).T
            is_topline = result.condition == "monolingual"
            label = f"{result.arch}, monolingual" if is_topline else result.arch
            fill = "none" if is_topline else "full"
            axes.plot(
                anes, 100 * scores, linestyle="", fillstyle=fill, label=label, **look[result.arch]
            )
        axes.set(title=printable(corpus), xlabel="corpus ANE", ylabel="boundary F")
    add_legend(figure)
    yield Drawing("ane against f", figure)


def heatmaps(results: list[Result]) -> Iterator[Drawing]:
    """A figure for each corpus and condition, with a row for the best of each architecture."""
    shown = (result for result in results if result.analysis and result.analysis.heatmaps)
    for (corpus, condition), family in grouped(shown, lambda r: (r.corpus, r.condition)).items():
        variants = grouped(family, lambda result: result.arch).values()
        best = [max(results, key=lambda result: result.merit) for results in variants]
        # Margins are fixed, in inches: fitting them to hundreds of labels takes seconds.
        height = 2.6 * len(best) + 0.5
        figure = Figure((14, height))
        figure.suptitle(
            printable(f"Alignments: {corpus}, {condition}"), weight="bold", y=1 - 0.1 / height
        )
        margins = {"left": 0.08, "right": 0.99, "top": 1 - 0.7 / height, "bottom": 0.5 / height}
        grid = figure.add_gridspec(len(best), 3, wspace=0.3, hspace=0.5, **margins)
        for row, result in enumerate(best):
            assert result.analysis
            for column, heatmap in enumerate(result.analysis.heatmaps):
                _heatmap(figure.add_subplot(grid[row, column]), heatmap, result.model)
        yield Drawing(f"alignments {corpus} {condition}", figure, has_corpus_text=True)


def _heatmap(axes: Axes, heatmap: Heatmap, model: str) -> None:
    width, height = heatmap.matrix.shape
    axes.pcolorfast(heatmap.matrix.T, cmap="Blues", vmin=0, vmax=1)
    axes.vlines(np.flatnonzero(heatmap.ends[:-1]) + 1, 0, height, color="#d55e00", linewidth=0.8)
    axes.set(xticks=[], yticks=[], xlim=(0, width), ylim=(height, 0))
    axes.spines[:].set(visible=True, color="#cccccc")
    axes.set_title(printable(f"{model}: {heatmap.title} (ANE {heatmap.ane:.2f})"), size=9, y=1)
    size = min(9, 230 / width)
    rotation = 90 if size * max(map(len, heatmap.phones)) > 600 / width else 0
    for place, phone in enumerate(heatmap.phones):
        anchor, drop = ("top", 1.02) if rotation else ("baseline", 1.1)
        x, y = place + 0.5, height * drop
        axes.text(x, y, printable(phone), ha="center", va=anchor, size=size, rotation=rotation)
    for place, word in enumerate((*heatmap.words, NO_WORD)):
        text = printable(word if len(word) < 15 else f"{word[:13]}…")
        axes.text(
            -0.01 * width, place + 0.5, text, ha="right", va="center", size=min(9, 110 / height)
        )
