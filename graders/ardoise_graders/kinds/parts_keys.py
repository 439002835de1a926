"""Several questions as their author writes them: a few keys of ours, then those of a kind."""

from collections.abc import Iterator, Mapping
from difflib import get_close_matches
from typing import Any, Literal

from pydantic import Field, ModelWrapValidatorHandler, PrivateAttr, ValidationError, model_validator

from ardoise_graders.base.frozen import Frozen
from ardoise_graders.kinds.entries import MAX_ENTRIES, Words
from ardoise_graders.kinds.registry import question_class

PartKind = Literal[
    "number", "vector", "matrix", "formula", "choice", "matching", "ordering", "text", "written"
]


class PartKeys(Frozen):
    id: Words
    type: PartKind
    text: str = ""
    label: Words | None = None
    weight: float = Field(1, gt=0, allow_inf_nan=False)
    _kind_keys: Frozen = PrivateAttr()

    @property
    def kind_keys(self) -> Frozen:
        return self._kind_keys

    @model_validator(mode="wrap")
    @classmethod
    def _with_kind_keys(cls, written: Any, handler: ModelWrapValidatorHandler[Any]) -> Any:
        if not isinstance(written, Mapping):
            return handler(written)
        part = handler({key: written[key] for key in written if key in cls.model_fields})
        schema = question_class(part.type).Schema
        rest = {key: written[key] for key in written if key not in cls.model_fields}
        try:
            part._kind_keys = schema.model_validate(rest)
        except ValidationError as error:
            # Pydantic puts the part's own place in front of each fault's.
            faults = list(_reworded(error, part.type, schema))
            raise ValidationError.from_exception_data(error.title, faults) from None
        return part


class PartsKeys(Frozen):
    parts: tuple[PartKeys, ...] = Field(min_length=1, max_length=MAX_ENTRIES)


def _reworded(error: ValidationError, kind: str, schema: type[Frozen]) -> Iterator[Any]:
    """Only here is it known which keys were allowed, so a misspelt one is explained here."""
    for fault in error.errors():
        if fault["type"] != "extra_forbidden":
            yield fault
            continue
        *above, key = fault["loc"]
        known = [] if above else [*PartKeys.model_fields, *schema.model_fields]
        close = get_close_matches(str(key), known, n=1)
        remedy = f'did you mean "{close[0]}"?' if close else "correct it or remove it"
        cause = ValueError(f"a {kind} part has no such key here ({remedy})")
        yield fault | {"type": "value_error", "ctx": {"error": cause}}
