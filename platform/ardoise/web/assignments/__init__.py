"""Assignment and item pages."""
