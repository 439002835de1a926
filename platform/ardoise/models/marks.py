"""Overrides, and the cache of marks."""
