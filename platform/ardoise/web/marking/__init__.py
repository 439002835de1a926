"""Marking pages."""
