"""A student's marks, as one pure function of stored facts."""
