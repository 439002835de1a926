"""Row ids."""

LARGEST_ID = 2**31 - 1
"""PostgreSQL's integer. Looking up a larger id would raise, instead of finding nothing."""
