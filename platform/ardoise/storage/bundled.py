"""Folders that live at the checkout's root, and inside the package once it is a wheel."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parent.parent


def bundled(name: Literal["migrations", "exercises"]) -> Path:
    checkout = _PACKAGE.parent.parent
    if _PACKAGE.parent.name == "platform" and (checkout / "pyproject.toml").is_file():
        return checkout / name
    return _PACKAGE / "_bundled" / name
