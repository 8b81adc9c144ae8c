"""Slow studies behind the figures in the docs. `make evidence` runs them."""
