"""Teams: a student's own, and the staff's list."""
