"""Every path that a child may read."""

import ctypes
import os
from contextlib import suppress
from pathlib import Path

from ardoise_graders.sandbox.profiles import Profile

# They hold our own code and the bundled answers.
_THIRD_PARTY = ("site-packages", "dist-packages")


def readable_paths(
    profile: Profile, standard_path: list[str], package_paths: list[Path]
) -> list[Path]:
    standard: list[Path] = []
    extensions: list[Path] = []
    for entry in map(Path, standard_path):
        if entry.name == "lib-dynload":
            standard.append(entry)
            extensions += entry.glob("*.so")
        elif entry.is_dir():
            standard += [path for path in entry.iterdir() if path.name not in _THIRD_PARTY]
        else:
            standard.append(entry)
    folders = tuple(f"{path}/" for path in (*standard, *package_paths))
    libraries = [name for name in _libraries_of(extensions) if not name.startswith(folders)]
    paths = [*standard, *package_paths, *map(Path, (*libraries, *profile.readable))]
    return [path for path in paths if path.exists()]


def _libraries_of(extensions: list[Path]) -> set[str]:
    """Asks the dynamic linker, in a throwaway process so that the template stays light."""
    reading, writing = os.pipe()
    if (pid := os.fork()) == 0:
        try:
            before = _mapped_libraries()
            for extension in extensions:
                with suppress(OSError):
                    ctypes.CDLL(str(extension))
            with os.fdopen(writing, "w") as pipe:
                pipe.write("\n".join(_mapped_libraries() - before))
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        libraries = set(pipe.read().splitlines())
    os.waitpid(pid, 0)
    return libraries


def _mapped_libraries() -> set[str]:
    lines = Path("/proc/self/maps").read_text().splitlines()
    return {line[line.index("/") :] for line in lines if "/" in line and ".so" in line}
