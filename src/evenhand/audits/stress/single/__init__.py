"""Decisions about one person, which have no right answer to be measured against."""
