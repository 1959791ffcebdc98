"""`lexiseg train`: Hydra composes the settings and launches jobs, which W&B mirrors."""

from lexiseg.experiment.launch import main

__all__ = ["main"]
