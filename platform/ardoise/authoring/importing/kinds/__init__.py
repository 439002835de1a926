"""From each of Moodle's question types to the keys of one of our kinds."""
