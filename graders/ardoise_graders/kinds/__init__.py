"""The kinds of question. Each implements `Question`."""
