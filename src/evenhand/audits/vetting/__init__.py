"""The vetting audit."""
