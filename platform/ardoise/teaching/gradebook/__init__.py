"""Marks, derived from submissions and rules."""
