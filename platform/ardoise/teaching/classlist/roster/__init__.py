"""From a file to a table, to its columns, to people, and only then to the database."""
