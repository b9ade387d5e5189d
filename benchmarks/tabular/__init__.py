"""The parts of the benchmark of attached tables."""
