"""The bounds on a bank. `docs/administrator/limits.md` states them."""

BANK_BYTES = 200_000_000
QUESTIONS = 10_000
TEXT_CHARACTERS = 200_000
"""One statement, option or feedback, without its images."""
TEXT_SIGNS = 5_000
"""Characters that may open a tag, a formula or Markdown: parsers are quadratic in those."""
ANSWERS = 200
NESTING = 60
"""Of XML elements, and of HTML tags."""
CATEGORY_DEPTH = 8
NAME_LENGTH = 60
FORMULA_CHARACTERS = 5_000
ALGEBRA_SECONDS = 20
"""Of CPU time, for all the variants of one STACK question."""
