"""Publishing a course from the browser."""
