"""The author's preview."""
