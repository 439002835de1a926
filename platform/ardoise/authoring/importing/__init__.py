"""`ardoise import`: from a Moodle XML or GIFT bank to checked exercise files."""
