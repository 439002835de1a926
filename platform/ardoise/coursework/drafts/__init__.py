"""Saving drafts so that no text is lost: in order, at an exam's end, and between two pages."""
