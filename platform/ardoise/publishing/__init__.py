"""From a course's files to the live course, with a review of what changes."""
