"""Who published what, and the way back to an earlier state."""
