"""Grades stored submissions, and stores their results."""
