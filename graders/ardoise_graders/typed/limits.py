"""Every bound on a typed answer. docs/administrator/limits.md states them."""

NUMBER_LENGTH = 200
ARRAY_LENGTH = 10_000
ENTRIES = 200
DEPTH = 20
EXPONENT = 300
"""A value other than zero lies between 10 to the minus this and 10 to this."""
POWER = 10**6
"""The largest exponent. Beyond it, floats lose the power of a base near 1."""
UNIT_LENGTH = 40
UNIT_POWER = 9
