"""The published bias benchmarks, each by dimension."""
