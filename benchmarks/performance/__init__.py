"""What the benchmarks of speed, cost, load and size share. docs/benchmarks.md gives the method."""
