"""Ways to reduce bias: strategies that change what is asked, and edits that change a model."""
