"""Tools for those who write courses. None needs a database."""
