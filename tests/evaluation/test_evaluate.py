import csv
import io
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt
from rich.console import Console

from lexiseg.errors import LexisegError
from lexiseg.evaluation import evaluate
from lexiseg.evaluation.maxent_plots import maxent_plots
from lexiseg.evaluation.results import gather

SHARP = [[[1, 0, 0], [1, 0, 0], [0, 1, 0], [0, 1, 0]]]


def run(folder):
    console = Console(file=io.StringIO(), width=80)
    return evaluate(folder, console), console.file.getvalue()


def read_csv(folder):
    with (folder / "results.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_files_tables_and_what_holds_corpus_text(save, tmp_path):
    for seed in range(3):
        save(f"rnn{seed}", SHARP, arch="rnn", seed=seed, gold=["ŋa ʃo"], translation=["où", "ça"])
    save("tp", ["ŋaʃo"], gold=["ŋa ʃo"], translation=["où", "ça"])
    (tmp_path / "broken").mkdir()
    (tmp_path / "broken/job.yaml").write_text("error: no such file")
    evaluation, printed = run(tmp_path)

    rnn, tp = read_csv(tmp_path)
    assert list(rnn.values())[:4] == ["toy", "bilingual", "rnn", "3"]
    assert [rnn[f"token_fscore{end}"] for end in ("", "_mean", "_std")] == ["1.0", "1.0", "0.0"]
    assert (tp["token_fscore"], tp["token_fscore_std"], tp["ane"]) == ("0.0", "", "")
    for text in (printed, (tmp_path / "results.md").read_text("utf-8")):
        assert all(f"Table {number}" in text for number in (1, 2, 3, 4))
        assert "no such file" in text and "…" not in text
    assert set(evaluation.plots) == {
        "accuracy-against-time",
        "ane-against-f",
        "alignments-toy-bilingual",
    }
    assert all(path.stat().st_size for path in evaluation.plots.values())
    quoting = {name for name, rows in evaluation.tables.items() if {"ŋ", "ù"} & set(str(rows))}
    assert evaluation.with_corpus_text == quoting | {"alignments-toy-bilingual"}


def test_hostile_text_stays_text(save, tmp_path):
    name, words = "=1+1 <b>|*x* $\\frac$ [red]", ["[a](b)_\x1b[2J", "<img>`&amp;`"]
    save("a", SHARP, corpus=name, gold=["$\\ |$"], translation=words)
    evaluation, printed = run(tmp_path)
    assert read_csv(tmp_path)[0]["corpus"] == f"'{name}"
    assert name in printed and "\x1b" not in printed
    assert all(path.parent == tmp_path / "plots" for path in evaluation.plots.values())
    tokens = MarkdownIt().enable("table").parse((tmp_path / "results.md").read_text("utf-8"))
    inline = [child for token in tokens for child in token.children or ()]
    assert {child.type for child in inline} == {"text", "image"}
    assert {name, words[1], "$\\", "|$"} <= {child.content for child in inline}


def test_old_plots_go_but_the_users_own_stay(save, tmp_path):
    folder = save("a", SHARP)
    run(tmp_path)
    (tmp_path / "plots/mine.png").write_bytes(b"a picture")
    folder.rename(tmp_path / ".hidden")
    save("b")
    run(tmp_path)
    assert [path.name for path in (tmp_path / "plots").iterdir()] == ["mine.png"]


def test_faults_get_one_line(save, tmp_path):
    with pytest.raises(LexisegError, match="no folder"):
        run(tmp_path / "absent")
    with pytest.raises(LexisegError, match="no finished run"):
        run(tmp_path)
    save("a")
    (tmp_path / "results.csv").mkdir()
    with pytest.raises(LexisegError, match=r"Cannot write .*results\.csv"):
        run(tmp_path)


def test_the_slides_table_and_plots(save, tmp_path):
    swept = [(d, "both", pairs) for d in (1.5, 1.6) for pairs in (False, True)]
    for number, (d, constraints, pairs) in enumerate([*swept, (1.5, "none", False)]):
        metrics = dict.fromkeys(["nonzero_weights", "regularised_nll", "underlying_types"], number)
        metrics |= {"deletions_posited_t": number, "deletions_posited_d": 10 * number, "d": d}
        metrics |= {"token_fscore": number / 10}
        settings = {"d": d, "constraints": constraints, "all_pairs": pairs}
        underlying = (tuple("abt"), tuple("cdd"))
        save(str(number), arch="maxent", underlying=underlying, metrics=metrics, **settings)

    figures = {plot.name: plot.figure for plot in maxent_plots(gather(tmp_path)[0])}
    curves = figures["maxent token f toy"].axes[0].containers
    assert {curve.get_label(): curve[0].get_xydata().tolist() for curve in curves} == {
        "constraints=both all_pairs=false": [[1.5, 0], [1.6, 20]],
        "constraints=both all_pairs=true": [[1.5, 10], [1.6, 30]],
        "constraints=none all_pairs=false": [[1.5, 40]],
    }
    dots = figures["maxent deletions toy"].axes[0].collections
    points = [dot.get_offsets().tolist() for dot in dots]
    assert sorted(points) == [[[0, 0]], [[1, 1]], [[10, 1]], [[40, 4]]]  # d=1.5 and the reference

    evaluation, _ = run(tmp_path)
    assert sum(name.startswith("maxent") for name in evaluation.plots) == 4
    rows = evaluation.tables["phonology"]
    assert [(row["/t/ F"], row["/d/ F"], row["lexicon F"]) for row in rows] == [(100,) * 3] * 5


def test_no_torch_is_imported():
    check = "import sys, lexiseg.evaluation; sys.exit(bool({'torch', 'numba'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", check], check=True)


def test_what_is_shareable_names_no_word_and_no_file(save, tmp_path):
    own = {"corpus": {"name": "file", "path": "/home/ana/secret.eaf", "speaker": "ŋa"}}
    for arch in ("rnn", "cnn"):
        save(arch, SHARP, arch=arch, gold=["ŋa ʃo"], config=own)
    save("segmented", corpus="secret")
    save("public", corpus="brent")
    evaluation, printed = run(tmp_path)
    assert "path=secret.eaf" in printed

    shared = evaluation.shareable()
    assert {row["corpus"] for row in shared.tables["fscores"]} == {"brent", "corpus 1", "corpus 2"}
    assert not any(
        text in f"{shared.tables}{list(shared.plots)}" for text in ("secret", "ŋ", "ana")
    )
    (name,) = shared.plots
    assert shared.plots[name].read_bytes() != evaluation.plots[name].read_bytes()
