"""The class's marks as files."""
