"""From a model name to something that answers requests."""
