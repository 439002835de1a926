"""The page of a past submission."""
