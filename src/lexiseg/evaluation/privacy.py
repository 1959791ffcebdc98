"""Results without the names and paths of a user's own files, for sending elsewhere."""

from __future__ import annotations

import os
from dataclasses import replace

from lexiseg import corpora
from lexiseg.evaluation.results import OWN_FILES, Result, labelled


def anonymous(results: list[Result]) -> list[Result]:
    """Own corpora become "corpus 1", "corpus 2", and lose their tiers, speakers and letters."""
    public = set(corpora.names()) - {OWN_FILES}
    aliases: dict[str, str] = {}
    cleaned = []
    for result in results:
        is_own = result.corpus_name not in public
        private = (
            ("trained_on.corpus.", "corpus.") if is_own else ("trained_on.corpus.", "corpus.path")
        )
        settings = {
            key: value
            for key, value in result.settings.items()
            if not key.startswith(private) and os.sep not in str(value)
        }
        if is_own:
            settings["corpus.name"] = aliases.setdefault(
                result.corpus, f"corpus {len(aliases) + 1}"
            )
        cleaned.append(replace(result, settings=settings))
    return labelled(cleaned)
