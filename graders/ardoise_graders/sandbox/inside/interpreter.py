"""Sets up the template's interpreter for students' code: imports, paths and seeds."""

import importlib
import importlib.util
import os
import random
import site
import sys
import warnings
from contextlib import suppress
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any

import numpy as np

from ardoise_graders.sandbox.inside import science

# What students often import, and what numpy imports late.
_WARM_MODULES = (
    "bisect cmath collections copy dataclasses decimal fractions functools heapq itertools json "
    "math operator random re statistics string typing unicodedata numpy.linalg numpy.random "
    "__future__"
).split()


class _AllowedPackages:
    """Finds the allowed packages, so that their parent folder need not be readable."""

    def __init__(self, paths: list[Path]) -> None:
        names = {path.name.partition(".")[0]: str(path.parent) for path in paths}
        self._specs = {name: PathFinder.find_spec(name, [parent]) for name, parent in names.items()}

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return self._specs.get(name)


def prepare(standard_path: list[str], preloaded: list[str], package_paths: list[str]) -> list[Path]:
    """Returns the files and folders of the allowed packages, numpy included."""
    for name in _WARM_MODULES:
        importlib.import_module(name)
    allowed = {Path(path).name for path in package_paths}
    science.before_imports(allowed)
    for name in preloaded:
        _import_with_submodules(name)
    science.after_imports(allowed)
    numpy = Path(np.__file__).parent
    paths = [numpy, *numpy.parent.glob("numpy.libs"), *map(Path, package_paths)]
    sys.meta_path.append(_AllowedPackages(paths))
    sys.path[:] = standard_path
    # A child cannot list the library's own folder, which holds site-packages: cache it now.
    importlib.util.find_spec("_no_such_module")
    os.environ.pop("LD_LIBRARY_PATH", None)
    sys.dont_write_bytecode = True
    sys.set_int_max_str_digits(0)
    site.setquit()
    site.sethelper()
    np.random.seed(0)
    np.ones((128, 128)) @ np.ones((128, 128))  # BLAS maps its buffers at the first product.
    return paths


def _import_with_submodules(name: str) -> None:
    with warnings.catch_warnings(action="ignore"):
        package = importlib.import_module(name)
        for submodule in getattr(package, "__all__", ()):
            with suppress(Exception):  # Not a module, or one that needs an optional package.
                importlib.import_module(f"{name}.{submodule}")


def seed_generators() -> None:
    """So that a run that draws numbers repeats."""
    random.seed(0)
    np.random.seed(0)
