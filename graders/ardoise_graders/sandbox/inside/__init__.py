"""What runs in the template and its children. It stays small: every fork pays for it."""
