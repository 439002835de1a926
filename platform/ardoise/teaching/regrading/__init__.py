"""Grading stored answers again, with a preview."""
