"""Sequence-to-sequence models whose attention, from phones to translation words, finds words."""
