"""The Ardoise web application and command line."""
