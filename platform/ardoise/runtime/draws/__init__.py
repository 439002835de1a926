"""Which items of an assignment each student has, and in what order."""
