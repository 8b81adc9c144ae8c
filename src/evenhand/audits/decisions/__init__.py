"""The decisions audit."""
