"""How authors declare exercises that are not a Python function."""
