"""SQL, on SQLite. Only `syntax` uses sqlglot, which loads when an item is compiled."""
