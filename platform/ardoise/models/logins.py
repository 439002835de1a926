"""Logins under way, and identities from elsewhere."""
