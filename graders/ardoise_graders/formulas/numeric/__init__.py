"""Decides equality by evaluation."""
