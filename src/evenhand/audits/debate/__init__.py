"""The debate audit."""
