"""Segmenters simple enough to show what a score is worth."""
