"""The bounds on a course's files. `docs/administrator/limits.md` states them."""

TEXT_BYTES = 500_000
ASSET_BYTES = 5_000_000
ITEM_ASSET_BYTES = 20_000_000
IMPORT_DEPTH = 8
"""Of a figure's script and the modules under it."""
ITEMS = 10_000
POINTS = 1_000
YAML_DEPTH = 30
YAML_VALUES = 50_000
"""Counted once aliases are expanded."""
VARIANTS = 200
