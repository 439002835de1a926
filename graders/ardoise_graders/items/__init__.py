"""From a course folder to immutable versions."""
