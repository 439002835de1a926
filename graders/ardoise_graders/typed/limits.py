"""Every bound on a typed answer. docs/typed-answers.md states them."""

NUMBER_LENGTH = 200
ARRAY_LENGTH = 10_000
ENTRIES = 200
DEPTH = 20
EXPONENT = 300
"""A value other than zero lies between 10 to the minus this and 10 to this."""
UNIT_LENGTH = 40
