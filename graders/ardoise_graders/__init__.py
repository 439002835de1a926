"""What an exercise's Python file imports. Every other module of this package is private."""

from ardoise_graders.authors import mistake, reference
from ardoise_graders.comparators import AnyOrder, Close, Exact, Text, UpToSign
from ardoise_graders.declaring.programs import functions, program
from ardoise_graders.declaring.queries import query
from ardoise_graders.declaring.variables import variables

__all__ = [
    "AnyOrder",
    "Close",
    "Exact",
    "Text",
    "UpToSign",
    "functions",
    "mistake",
    "program",
    "query",
    "reference",
    "variables",
]
