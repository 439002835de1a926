"""Every limit on a comparison. `docs/administrator/limits.md` states them."""

LANGUAGES_BY_ENDING = {".py": "python", ".ipynb": "python", ".c": "c", ".h": "c", ".sql": "sql"}
SOURCES = 10_000
SOURCE_CHARACTERS = 100_000
PARSE_SECONDS = 5.0
"""Of processor time, for one source."""
FRAGMENTS = 50_000
"""Kept of one source."""
COMMENTS = 500
"""Likewise."""
COMMENT_CHARACTERS = 200
SOURCES_PER_CHILD = 100
