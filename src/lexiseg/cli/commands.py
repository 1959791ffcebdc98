"""The commands and their flags."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Exit, Option, Typer

import lexiseg
from lexiseg.cli.flags import (
    Inputs,
    Known,
    Output,
    Overwrite,
    RunFolder,
    Seed,
    parse_settings,
    with_reading_flags,
)
from lexiseg.exports import SUFFIXES, ExportOptions

app = Typer(
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,  # plain help needs a third of the time
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"lexiseg {lexiseg.__version__}")
        raise Exit


@app.callback()
def _lexiseg(
    _: Annotated[
        bool, Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Find the words in phone sequences, with or without translations.

    Start with: lexiseg segment recordings/ -o found
    """


@app.command()
@with_reading_flags
def segment(
    inputs: Inputs,
    output: Output,
    *,
    model: Annotated[
        str | None,
        Option(metavar="NAME", help="cascade (the default), maxent, dpseg, hmm, rnn and others."),
    ] = None,
    fast: Annotated[bool, Option("--fast", help="Stop early: quicker, less accurate.")] = False,
    delete: Annotated[
        str | None,
        Option(
            metavar="PHONES", help="Phones that words may lose at their end, as in t,d (maxent)."
        ),
    ] = None,
    assignments: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="Any setting of the model. Repeatable."),
    ] = None,
    seed: Seed = 0,
    known: Known = None,
    changed_since: Annotated[
        Path | None,
        Option(metavar="RUN", help="Of --known, take only what you changed in this run's output."),
    ] = None,
    word_list: Annotated[
        list[Path] | None,
        Option(metavar="FILE", help="Words that you vouch for: one a line, or LIFT. Repeatable."),
    ] = None,
    overwrite: Overwrite = False,
    reading: dict[str, Any],
) -> None:
    """Find the words and a ranked lexicon."""
    from lexiseg.cli.summaries import show_result
    from lexiseg.runs.folder import check_output
    from lexiseg.terminal import progress_bar, show_reading

    settings = parse_settings(assignments or [])
    settings |= {name: value for name, value in (("fast", fast), ("delete", delete)) if value}
    check_output(output, overwrite, [*inputs, *(known or ()), *(word_list or ())])
    dataset = lexiseg.read(inputs, **reading)
    show_reading(dataset)
    with progress_bar() as progress:
        result = lexiseg.segment(
            dataset,
            model=model,
            seed=seed,
            known=known or None,
            changed_since=changed_since,
            word_list=word_list or None,
            progress=progress,
            settings=settings,
        )
        result.save(output, overwrite)
    show_result(result.run, output)


@app.command()
@with_reading_flags
def apply(
    run: RunFolder,
    inputs: Inputs,
    output: Output,
    *,
    seed: Seed = 0,
    known: Known = None,
    overwrite: Overwrite = False,
    reading: dict[str, Any],
) -> None:
    """Segment new text with a trained run, without training again."""
    from lexiseg.cli.summaries import show_result
    from lexiseg.runs.folder import DATA, check_output
    from lexiseg.terminal import progress_bar, show_reading

    check_output(output, overwrite, [run / DATA, *inputs, *(known or ())])
    trained = lexiseg.load(run)
    dataset = lexiseg.read(inputs, conventions=trained.run.dataset.reading.conventions, **reading)
    show_reading(dataset)
    with progress_bar() as progress:
        result = trained.apply(dataset, seed=seed, known=known or None, progress=progress)
        result.save(output, overwrite)
    show_result(result.run, output)


@app.command()
@with_reading_flags
def inspect(inputs: Inputs, *, reading: dict[str, Any]) -> None:
    """Show how the input is read, and what is dropped."""
    from lexiseg.cli.summaries import show_input

    show_input(lexiseg.read(inputs, **reading))


@app.command()
@with_reading_flags
def score(
    predicted: Annotated[
        Path, Argument(metavar="PREDICTED", help="Segmented text, a run folder, or - for a pipe.")
    ],
    gold: Annotated[
        Path, Argument(metavar="GOLD", help="The right segmentation. The flags apply to this file.")
    ],
    *,
    reading: dict[str, Any],
) -> None:
    """Score any tool's output, in the layout of wordseg-eval."""
    from lexiseg.formats.files import decode

    source: Path | list[str] = predicted
    if predicted == Path("-"):
        text = decode(Path("standard input"), sys.stdin.buffer.read(), reading.get("encoding"))
        source = text.split("\n")
    for name, value in lexiseg.score(source, gold, **reading).items():
        print(f"{name}\t{value:.4g}")


@app.command()
def export(
    run: RunFolder,
    to: Annotated[str, Option(metavar="FORMAT", help=f"One of {', '.join(SUFFIXES)}.")],
    output: Annotated[
        Path,
        Option("--output", "-o", metavar="PATH", help="A file; for eaf and textgrid, a folder."),
    ],
    language: Annotated[
        str, Option(metavar="CODE", help="The text's writing system in FLEx (flextext, lift).")
    ] = ExportOptions.language,
    translation_language: Annotated[
        str, Option(metavar="CODE", help="The translations' writing system (flextext, lift).")
    ] = ExportOptions.translation_language,
    min_confidence: Annotated[
        float,
        Option(min=0, max=1, metavar="P", help="Leave out less certain entries (lift, xlsx)."),
    ] = ExportOptions.min_confidence,
    overwrite: Overwrite = False,
) -> None:
    """Write a run for ELAN, Praat, FLEx, ZeroSpeech or a spreadsheet."""
    languages = {"language": language, "translation_language": translation_language}
    files = lexiseg.load(run).export(
        to, output, overwrite, min_confidence=min_confidence, **languages
    )
    print(f"Wrote {files[0]}" if len(files) == 1 else f"Wrote {len(files):,} files to {output}")
    if to.lower() in ("flextext", "lift"):
        print(
            f"The text is marked as '{language}' and translations as '{translation_language}'. "
            "--language and --translation-language should match your FLEx project."
        )


@app.command(name="eval")
def evaluate(
    folder: Annotated[Path, Argument(metavar="[DIR]", help="Holds the runs.")] = Path("outputs"),
    wandb: Annotated[bool, Option(help="Log the tables and plots as a W&B summary run.")] = True,
    wandb_text: Annotated[
        bool, Option("--wandb-text", help="Also log the tables and plots that quote the corpus.")
    ] = False,
) -> None:
    """Gather every finished run under DIR into tables and plots."""
    from lexiseg import evaluation

    results = evaluation.evaluate(folder)
    if wandb:
        from lexiseg.experiment.tracking import log_summary

        log_summary(results, folder, log_text=wandb_text)


@app.command(
    add_help_option=False,
    context_settings={"allow_extra_args": True, "ignore_unknown_options": True},
)
def train(context: Context) -> None:
    """Run an experiment or a sweep: -m arch=rnn,cnn seed=0-4."""
    from lexiseg.experiment import main

    main(context.args)
