"""One folder per audit: what to ask, and what the answers mean."""
