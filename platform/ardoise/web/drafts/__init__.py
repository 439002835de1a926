"""Earlier texts of a draft, and conflicts between two pages."""
