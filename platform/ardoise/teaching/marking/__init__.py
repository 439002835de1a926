"""Written answers, marked by staff."""
