"""The data folder and its database."""
