"""All that is stored about one person: a copy for them, or its erasure."""
