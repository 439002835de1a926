"""Plain data: how it travels, compares and is shown."""
