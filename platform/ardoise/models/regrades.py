"""Regrades, and what staff say of written answers."""
