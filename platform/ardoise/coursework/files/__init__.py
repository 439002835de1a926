"""Handed-in files: storing their bytes, and reading them back."""
