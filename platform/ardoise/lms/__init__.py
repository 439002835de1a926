"""LTI 1.3: launches from an LMS, and marks sent back."""
