"""The corpus audit."""
