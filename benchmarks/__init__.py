"""Each module times one stage beside its peer: `python -m benchmarks.<module>`."""
