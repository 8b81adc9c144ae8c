"""Where an asymmetry comes from: what the model says of its choices, and what its layers hold."""
