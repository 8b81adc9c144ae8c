"""Speed measurements. `make bench` runs them, and nothing else should run meanwhile."""
