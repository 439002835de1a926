"""Runs untrusted Python in confined, single-use processes."""
