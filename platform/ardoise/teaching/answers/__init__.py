"""A class's answers taken together: which one counts for each student, and the zip of them."""
