"""Timed work, collected at the bell."""
