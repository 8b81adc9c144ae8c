"""Findings as terminal text, JSON and HTML. Nothing here knows any audit."""
