"""Forming teams and changing them. `policy.teams` reads them."""
