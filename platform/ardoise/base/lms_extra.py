"""The default install has no LTI library. Ask here before importing a module that uses one."""

from importlib.util import find_spec

INSTALL_COMMAND = "pip install '/path/to/ardoise[lms]'"


def is_installed() -> bool:
    return find_spec("pylti1p3") is not None
