"""What a mitigation does to the dimensions that it does not treat."""
