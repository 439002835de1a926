"""People: their passwords, tokens and places in a class."""
