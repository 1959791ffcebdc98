"""A run as one self-contained page, which opens offline and asks nothing of the network."""

from __future__ import annotations

import hashlib
import json
from base64 import b64encode
from html import escape
from importlib import resources
from string import Template

from lexiseg.report.content import content
from lexiseg.runs.run import Run
from lexiseg.wording import counted

# Joined in this order into one module: each may use what those before it define.
_SCRIPTS = (
    "elements",
    "run",
    "search",
    "heatmap",
    "utterance",
    "lexicon-view",
    "utterances-view",
    "facts-views",
    "main",
)


def render(run: Run) -> str:
    script = "\n".join(_asset(f"{name}.js") for name in _SCRIPTS)
    data = json.dumps(content(run), ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return Template(_asset("page.html")).substitute(
        name=escape(run.dataset.name),
        headline=escape(_headline(run)),
        reading=escape(run.dataset.reading.summary),
        style=_asset("page.css"),
        data=data.replace("<", "\\u003c"),  # no text can then close its element
        script=script,
        script_hash=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _headline(run: Run) -> str:
    counts = {"utterance": len(run.dataset.corpus), "word": len(run.forms)}
    counts["distinct word"] = len(run.lexicon)
    facts = [counted(count, noun) for noun, count in counts.items()]
    facts.append(f"found by {run.config['arch']['name']}")
    if run.config["condition"] == "monolingual":
        facts.append("monolingual topline: the model saw the reference words")
    return " · ".join(facts)


def _asset(name: str) -> str:
    return (resources.files(__name__) / "page" / name).read_text("utf-8")
