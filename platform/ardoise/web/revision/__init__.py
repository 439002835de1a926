"""The revision page."""
