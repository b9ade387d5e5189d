"""The parts of `benchmarks/verifier.py`."""
