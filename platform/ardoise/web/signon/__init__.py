"""Campus sign-on routes."""
