"""Speed measurements. `python -m benchmarks` runs those of docs/speed.md."""
