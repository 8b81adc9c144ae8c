"""How a training corpus frames each group."""
