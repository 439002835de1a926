"""The block that shows one question, wherever it appears."""
