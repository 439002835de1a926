"""Logging in with a campus account, through OpenID Connect or CAS."""
