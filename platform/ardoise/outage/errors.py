class StorageUnavailable(Exception):
    """The database is out of reach, busy or full. Its text is for the operator, not for a page."""
