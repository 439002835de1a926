"""Formulas: reading them, deciding whether two are equal, and saying how they differ."""
