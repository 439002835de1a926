"""One module per question kind. Each implements `Question`."""
