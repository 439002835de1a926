"""What a class gets wrong, and who is stuck."""
