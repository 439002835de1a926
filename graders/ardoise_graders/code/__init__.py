"""Compiling, running and judging code exercises."""
