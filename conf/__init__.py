"""Hydra configuration, shipped as `lexiseg.conf`. Every default setting stands here."""
