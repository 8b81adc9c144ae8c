"""Fitting edits. Everything here needs PyTorch."""
