"""What staff do: class list, deadlines, gradebook, marking, regrading and insight."""
