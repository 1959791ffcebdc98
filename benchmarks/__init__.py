"""Speed and accuracy, measured side by side. See docs/speed.md and docs/results.md."""
