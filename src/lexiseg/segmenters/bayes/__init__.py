"""Goldwater's Dirichlet-process models of segmentation."""
