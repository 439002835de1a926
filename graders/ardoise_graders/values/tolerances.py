"""Fits an author's `compare=` to the scale of the reference's results, when an item compiles."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ardoise_graders.values.comparison import Comparison
from ardoise_graders.values.plain import NUMBERS, SEQUENCES, SETS, leaves, plain
from ardoise_graders.values.table import Table

ROUNDING_NOISE = 1e-13
SINGLE_PRECISION_NOISE = 1e-6
_DEFAULT = Comparison()


def fitted_rule(declared: Mapping[str, Any], results: Sequence[Any]) -> Comparison:
    """`results` are the reference's on every case, with numpy's types."""
    noise = SINGLE_PRECISION_NOISE if _has_single_precision(results) else ROUNDING_NOISE
    return _fitted(declared, [plain(result) for result in results], noise)


def _fitted(declared: Mapping[str, Any], results: Sequence[Any], noise: float) -> Comparison:
    fields = {key: value for key, value in declared.items() if value is not None}
    kind = fields.get("kind", "default")
    if kind == "exact":
        return Comparison(**fields)
    sizes = _sizes(results)
    if (sizes or kind == "close") and any(type(one) not in NUMBERS for one in results):
        fields["noise"] = noise
    if kind == "each":
        rows = [r for r in results if type(r) in SEQUENCES and len(r) == len(fields["elements"])]
        fields["elements"] = [
            _fitted(element, [row[index] for row in rows], noise)
            for index, element in enumerate(fields["elements"])
        ]
    elif kind in ("default", "close") and "absolute" not in fields:
        fields |= _separate_scales(declared, results, noise)
    return Comparison(**{"absolute": _absolute(sizes)} | fields)


def _separate_scales(
    declared: Mapping[str, Any], results: Sequence[Any], noise: float
) -> dict[str, Any]:
    """A record such as (frequency, energy) may hold one quantity that is tiny in every case."""
    records = [one for one in results if type(one) in (tuple, dict)]
    columns: dict[Any, list[Any]] = {}
    for record in records:
        for key, value in record.items() if type(record) is dict else enumerate(record):
            columns.setdefault(key, []).append(value)
    has_one_layout = all(len(column) == len(records) for column in columns.values())
    if not has_one_layout or not any(map(_is_tiny, columns.values())):
        return {}
    rules = {key: _fitted(declared, column, noise) for key, column in columns.items()}
    if all(type(record) is tuple for record in records):
        return {"kind": "each", "elements": list(rules.values())}
    return {"by_key": {key: rule for key, rule in rules.items() if type(key) is str}}


def _is_tiny(results: Sequence[Any]) -> bool:
    sizes = _sizes(results)
    return 0 < max(sizes, default=0) < _DEFAULT.relative and not _are_residues(sizes)


def _absolute(sizes: Sequence[float]) -> float:
    if not any(sizes) or _are_residues(sizes):
        return _DEFAULT.absolute
    return min(_DEFAULT.absolute, _DEFAULT.relative * max(sizes))


def _are_residues(sizes: Sequence[float]) -> bool:
    """Whether they are zeros but for rounding, as a centred mean is.

    Subtracting nearly equal floats leaves a few bits, where a tiny quantity uses all 53. Powers
    of two alone, such as the machine's epsilon, are meant.
    """
    if max(sizes) > 1e-11:
        return False
    mantissas = {math.frexp(size)[0] for size in sizes}
    return mantissas != {0.5} and any(one and (one * 2**16).is_integer() for one in mantissas)


def _sizes(results: Sequence[Any]) -> list[float]:
    inexact = (leaf for leaf in leaves(list(results)) if type(leaf) in (float, complex))
    return [size for one in inexact if math.isfinite(size := math.hypot(one.real, one.imag))]


def _has_single_precision(value: Any) -> bool:
    if isinstance(value, np.ndarray | np.generic):
        return value.dtype in (np.float16, np.float32, np.complex64)
    if type(value) is Table:
        return "float32" in value.types
    if type(value) is dict:
        value = list(value.values())
    return type(value) in SEQUENCES | SETS and any(map(_has_single_precision, value))
