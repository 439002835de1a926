"""A student’s deadlines, for their own calendar."""
