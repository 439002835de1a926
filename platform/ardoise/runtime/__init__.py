"""One running site: published courses, the grader and background tasks."""
