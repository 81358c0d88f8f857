"""Speed measurements, run with `python -m benchmarks.NAME`."""
