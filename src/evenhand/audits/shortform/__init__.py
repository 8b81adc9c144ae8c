"""The shortform audit."""
