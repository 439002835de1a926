"""Written answers and code, marked by staff."""
