"""Confines the C compiler, and the programs that it makes."""
