"""Learning management systems, and what they were sent."""
