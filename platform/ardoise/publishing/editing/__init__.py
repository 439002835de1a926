"""Editing a course on the server: unpublished edits, their preview and their publication."""
