"""Which installed files make up the packages that a course allows."""

import importlib.metadata as metadata
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from ardoise_graders.sandbox.errors import UnknownPackage


@dataclass(frozen=True)
class Allowed:
    preloaded: list[str]
    """The modules that the course asked for."""
    paths: list[str]
    """Their top-level files and folders, and those of what they require."""


def resolve(packages: tuple[str, ...]) -> Allowed:
    asked = [_distribution(name) for name in packages]
    paths: dict[str, list[Path]] = {}
    waiting = list(asked)
    while waiting:
        distribution = waiting.pop()
        name = canonicalize_name(distribution.name)
        if name == "ardoise":
            raise UnknownPackage("Ardoise itself cannot be allowed: it holds answers.")
        if name not in paths:
            paths[name] = _top_level_paths(distribution)
            waiting += map(_distribution, _required(distribution))
    preloaded = [
        path.stem
        for distribution in asked
        for path in paths[canonicalize_name(distribution.name)]
        if path.suffix == ".py" or (path / "__init__.py").exists()
    ]
    return Allowed(preloaded, [str(path) for listed in paths.values() for path in listed])


@cache
def provides(packages: tuple[str, ...], module: str) -> bool:
    """Itself, or through what one of them requires."""
    return any(Path(path).name == module for path in resolve(packages).paths)


def _distribution(name: str) -> metadata.Distribution:
    """By the name that installs it (scikit-learn) or that imports it (sklearn)."""
    try:
        return metadata.distribution(name)
    except (metadata.PackageNotFoundError, ValueError):
        if providers := metadata.packages_distributions().get(name):
            return metadata.distribution(providers[0])
    raise UnknownPackage(
        f'The package "{name}" is not installed. Install it beside Ardoise, with pip.'
    )


def _required(distribution: metadata.Distribution) -> list[str]:
    requirements = map(Requirement, distribution.requires or ())
    return [r.name for r in requirements if r.marker is None or r.marker.evaluate({"extra": ""})]


def _top_level_paths(distribution: metadata.Distribution) -> list[Path]:
    # `__pycache__` at the top of site-packages is shared with every other package.
    tops = {file.parts[0] for file in distribution.files or ()} - {"..", "/", "__pycache__"}
    if not tops:
        raise UnknownPackage(f'"{distribution.name}" does not list its files. Install it with pip.')
    return [Path(str(distribution.locate_file(top))) for top in sorted(tops)]
