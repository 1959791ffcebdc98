"""The default segmenter: a first pass, then rounds of sampling and review. See docs/cascade.md."""
