"""One reader for each benchmark: its makers' files, and the copies in common use."""
