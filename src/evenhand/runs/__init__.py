"""Playing episodes against a model, and keeping every reply."""
