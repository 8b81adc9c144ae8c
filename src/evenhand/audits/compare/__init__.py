"""The compare audit."""
