"""Handed-in files: receiving, serving and showing them."""
