"""Flags in, API call, exit status."""
