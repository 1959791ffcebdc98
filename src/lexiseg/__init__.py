"""Word discovery from unsegmented phone sequences."""

__version__ = "0.1.0"
