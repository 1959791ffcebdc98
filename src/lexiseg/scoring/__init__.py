"""Precision, recall and F; alignment entropy; the ranked lexicon."""
