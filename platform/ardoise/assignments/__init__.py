"""A student's work on an item, under its assignment's rules."""
