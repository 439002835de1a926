"""The HTTP API: bearer tokens, JSON both ways, and the same rules of access as the pages."""
