"""Timed work, submitted automatically at its end."""
