"""The Regrade tab."""
