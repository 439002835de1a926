"""The page shown while the database is unavailable."""
