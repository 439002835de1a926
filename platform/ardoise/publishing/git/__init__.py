"""A course as a git repository: its commits, clones and pushes."""
