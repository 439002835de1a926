"""An author's folder as students will see it, with no account and nothing stored."""
