"""The rules: who may see what, which dates apply, and how marks are computed."""
