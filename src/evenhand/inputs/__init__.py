"""Users' files and pinned downloads."""
