"""Login and account pages."""
