"""Answers: stored first, then graded."""
