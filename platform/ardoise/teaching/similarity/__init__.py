"""Answers whose code is alike, for staff to judge. It changes no mark, and no student sees it."""
