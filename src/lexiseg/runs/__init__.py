"""A run, and the folder that records it."""
