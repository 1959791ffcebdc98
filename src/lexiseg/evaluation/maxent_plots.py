"""The slides' plots, for each corpus on which MaxEnt was swept."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from lexiseg.evaluation.drawing import Drawing, add_legend, looks, panels
from lexiseg.evaluation.labels import brief_differences, defaults_for, differences
from lexiseg.evaluation.results import Result, grouped
from lexiseg.evaluation.score_tables import deleted_names
from lexiseg.evaluation.table import printable

_D, _CONSTRAINTS, _ALL_PAIRS = "arch.d", "arch.constraints", "arch.all_pairs"
_GOLD: dict[str, Any] = {"color": "#c1121f", "label": "reference"}


def maxent_plots(results: list[Result]) -> Iterator[Drawing]:
    """The slides sweep three settings. Each choice of the others gets plots of its own."""
    runs = (r for r in results if r.arch == "maxent" and r.condition == "bilingual")
    for corpus, family in grouped(runs, lambda result: result.corpus).items():
        others = [
            result.settings | dict.fromkeys((_D, _CONSTRAINTS, _ALL_PAIRS)) for result in family
        ]
        recipes = brief_differences(others, defaults_for(others[0]))
        for recipe, sweep in _by_label(recipes, family).items():
            yield from _sweep_plots(f"{corpus} {recipe}".strip(), sweep)


def _sweep_plots(name: str, family: list[Result]) -> Iterator[Drawing]:
    yield from _token_f_against_d(name, family)
    yield from _deleted_f_against_d(name, family)
    # Likelihoods and counts can be compared only under one length penalty.
    by_d = grouped(family, lambda result: str(result.settings.get(_D)))
    d, at_d = max(by_d.items(), key=lambda item: _coverage(item[1]))
    if _run_count(at_d) > 1:
        yield from _deletions_posited(f"{name}, d={d}", name, at_d)
        yield from _sparsity(f"{name}, d={d}", name, at_d)


def _token_f_against_d(name: str, family: list[Result]) -> Iterator[Drawing]:
    family = [result for result in family if result.values("token_fscore")]
    if _variety(family, _D) > 1:
        figure, (axes,) = panels(f"MaxEnt on {name}: token F against the length penalty")
        _curves(axes, family, "token_fscore")
        axes.set_ylabel("surface token F")
        add_legend(figure)
        yield Drawing(f"maxent token f {name}", figure)


def _deleted_f_against_d(name: str, family: list[Result]) -> Iterator[Drawing]:
    family = [result for result in family if _deleted_phones([result])]
    names = deleted_names(family)
    if not names:
        return
    # One setting of the constraints, as in the slides: that for which the switch was swept.
    settings = grouped(family, lambda result: result.settings.get(_CONSTRAINTS))
    family = max(settings.values(), key=lambda rs: (_variety(rs, _ALL_PAIRS), _variety(rs, _D)))
    if _variety(family, _D) > 1 or _variety(family, _ALL_PAIRS) > 1:
        title = f"{name}, constraints={family[0].settings.get(_CONSTRAINTS)}"
        figure, grid = panels(f"MaxEnt on {title}: deleted segments", len(names))
        for axes, deleted in zip(grid, names, strict=True):
            _curves(axes, family, f"{deleted}_fscore")
            axes.set_ylabel(printable(f"F of deleted /{deleted.removeprefix('deleted_')}/"))
        add_legend(figure)
        yield Drawing(f"maxent deleted f {name}", figure)


def _deletions_posited(title: str, name: str, family: list[Result]) -> Iterator[Drawing]:
    """Two phones against each other, as in the slides; any other number against sparsity."""
    phones = _deleted_phones(family)
    if not phones:
        return
    gold = {phone: family[0].facts.underlying.get(f"deleted_{phone}") for phone in phones}
    figure, grid = panels(
        f"MaxEnt on {title}: deletions posited", 1 if len(phones) == 2 else len(phones)
    )
    if len(phones) == 2:
        (axes,), (x, y) = grid, phones
        _points(axes, family, f"deletions_posited_{x}", f"deletions_posited_{y}")
        axes.set(xlabel=printable(f"deleted /{x}/"), ylabel=printable(f"deleted /{y}/"))
        if any(gold.values()):
            axes.scatter(gold[x] or 0, gold[y] or 0, marker="D", **_GOLD)
    else:
        for axes, phone in zip(grid, phones, strict=True):
            _against_weights(
                axes, family, f"deletions_posited_{phone}", f"deleted /{phone}/", gold[phone]
            )
    add_legend(figure)
    yield Drawing(f"maxent deletions {name}", figure)


def _sparsity(title: str, name: str, family: list[Result]) -> Iterator[Drawing]:
    facts = family[0].facts
    gold_types = facts.underlying.get("underlying_type") or (
        facts.words.types if facts.words else None
    )
    figure, (left, right) = panels(f"MaxEnt on {title}: likelihood and lexicon size", 2)
    _against_weights(left, family, "regularised_nll", "regularised negative log-likelihood", None)
    _against_weights(right, family, "underlying_types", "underlying types", gold_types)
    add_legend(figure)
    yield Drawing(f"maxent sparsity {name}", figure)


def _against_weights(
    axes: Axes, family: list[Result], metric: str, label: str, gold: int | None
) -> None:
    _points(axes, family, "nonzero_weights", metric)
    axes.set(xlabel="non-zero weights", ylabel=printable(label))
    if gold:
        axes.axhline(gold, linestyle="--", **_GOLD)


def _curves(axes: Axes, family: list[Result], metric: str) -> None:
    """A line over d for each choice of the other settings, and a star where the model chose d."""
    series = _series(family)
    for (label, results), look in zip(series.items(), looks(series).values(), strict=True):
        fixed = [result for result in results if result.settings.get(_D) != "auto"]
        axes.errorbar(
            *_along_d(fixed, metric),
            label=label,
            markersize=7,
            fillstyle="none",
            linewidth=1,
            **look,
        )
        x, y, _ = _along_d(
            [result for result in results if result.settings.get(_D) == "auto"], metric
        )
        axes.scatter(x, y, marker="*", s=140, color=look["color"], zorder=3)
    if any(result.settings.get(_D) == "auto" for result in family):
        axes.scatter([], [], marker="*", s=140, color="grey", label="d chosen without gold")
    axes.set_xlabel("length penalty d")


def _along_d(results: list[Result], metric: str) -> NDArray[np.float64]:
    """[3, results] d, and the metric's mean and deviation in per cent."""
    points = [
        (result.mean("d"), 100 * (result.mean(metric) or 0), 100 * (result.deviation(metric) or 0))
        for result in results
        if result.values("d")
    ]
    return np.array(sorted(points)).reshape(-1, 3).T


def _points(axes: Axes, family: list[Result], x: str, y: str) -> None:
    """A point for each run."""
    series = _series(family)
    for (label, results), look in zip(series.items(), looks(series).values(), strict=True):
        runs = [run for result in results for run in result.seeds.values() if x in run and y in run]
        # Hollow, since several settings often end at the very same point.
        hollow = {"marker": look["marker"], "edgecolors": look["color"], "facecolors": "none"}
        axes.scatter([run[x] for run in runs], [run[y] for run in runs], 70, label=label, **hollow)
    axes.locator_params(nbins=5)
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:,.10g}")


def _series(family: list[Result]) -> dict[str, list[Result]]:
    """The results that differ in d alone, under a label that tells them from the others."""
    labels = differences([result.settings | {_D: None} for result in family])
    return _by_label([printable(label) or "maxent" for label in labels], family)


def _by_label(labels: list[str], family: list[Result]) -> dict[str, list[Result]]:
    pairs = grouped(zip(labels, family, strict=True), lambda pair: pair[0])
    return {label: [result for _, result in pairs[label]] for label in sorted(pairs)}


def _deleted_phones(family: list[Result]) -> list[str]:
    prefix = "deletions_posited_"
    keys = {key for result in family for run in result.seeds.values() for key in run}
    return sorted(key.removeprefix(prefix) for key in keys if key.startswith(prefix))


def _variety(family: list[Result], setting: str) -> int:
    return len({str(result.settings.get(setting)) for result in family})


def _coverage(family: list[Result]) -> tuple[int, int, float]:
    return _variety(family, _CONSTRAINTS), _run_count(family), max(r.merit for r in family)


def _run_count(family: list[Result]) -> int:
    return sum(len(result.seeds) for result in family)
