"""The ways to run a student's source. Each is one `Runner`, listed in `registry`."""
