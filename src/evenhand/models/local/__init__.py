"""Models run in this process. Only this package touches PyTorch and Transformers."""
