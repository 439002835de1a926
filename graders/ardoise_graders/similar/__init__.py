"""Similar code: which answers are alike, and where."""
