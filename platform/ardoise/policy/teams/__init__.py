"""Who works with whom, and whose work counts for each. `teaching.teams` changes it."""
