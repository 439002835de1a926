"""Finds the system's C compiler, and the files that it needs."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.errors import SandboxUnavailable

INSTALL = "Install gcc or clang, as with `apt install gcc libc6-dev`."
_LIBRARY = re.compile(r".+\.(a|o|so(\.\d+)*)")
_ZEROES_VARIABLES = "-ftrivial-auto-var-init=zero"
"""Zero is what an unset variable most often holds on a student's own machine."""
_BEFORE_CLANG_16 = "-enable-trivial-auto-var-init-zero-knowing-it-will-be-removed-from-clang"
_TOOLS = ("as", "ld", "addr2line")


class NoCompiler(SandboxUnavailable):
    """Everything but C still runs."""


@dataclass(frozen=True)
class Toolchain:
    compiler: Path
    version: str
    flags: tuple[str, ...]
    """Added to every build."""
    tools: dict[str, Path]
    own_folders: tuple[Path, ...]
    """The compiler's helpers and support files."""
    header_folders: tuple[Path, ...]
    library_folders: tuple[Path, ...]

    @property
    def search_path(self) -> str:
        return os.pathsep.join(dict.fromkeys(str(tool.parent) for tool in self.tools.values()))

    def libraries(self) -> Iterator[Path]:
        """Listed again after an upgrade, which may add some."""
        for folder in self.library_folders:
            yield from _libraries_in(folder, folder.stat().st_mtime_ns)


def compiler_path() -> Path | None:
    chosen = os.environ.get("ARDOISE_CC")
    found = filter(None, map(shutil.which, [chosen] if chosen else ["gcc", "clang"]))
    return next((Path(path).resolve() for path in found), None)


def find_toolchain() -> Toolchain:
    if (compiler := compiler_path()) is None:
        if chosen := os.environ.get("ARDOISE_CC"):
            raise NoCompiler(f'ARDOISE_CC names "{chosen}", which is not a program. {INSTALL}')
        raise NoCompiler(f"C exercises need a compiler, and this machine has none. {INSTALL}")
    version = ask(compiler, "--version").partition("\n")[0]
    is_clang = "clang" in version
    flags = [_ZEROES_VARIABLES]
    if not is_clang:
        flags += ["-pipe", "-fno-use-linker-plugin"]
    elif int(ask(compiler, "-dumpversion").partition(".")[0]) < 16:
        flags.append(_BEFORE_CLANG_16)
    try:
        verbose = ask(compiler, *flags, "-E", "-v", "-xc", os.devnull)
    except NoCompiler:
        raise NoCompiler(f"{version} is too old. Install gcc 12 or clang 11, or later.") from None
    headers = verbose.partition("<...> search starts here:")[2].partition("End of search")[0]
    searched = ask(compiler, "-print-search-dirs").partition("libraries: =")[2].strip().split(":")
    own = [Path(ask(compiler, "-print-file-name=include").strip()).parent]
    if is_clang:
        searched.append(str(compiler.parent.parent / "lib"))
    else:
        own.append(Path(ask(compiler, "-print-prog-name=cc1").strip()).parent)
    tools = {
        name: shutil.which(ask(compiler, f"-print-prog-name={name}").strip()) for name in _TOOLS
    }
    return Toolchain(
        compiler=compiler,
        version=version,
        flags=tuple(flags),
        tools={name: Path(path) for name, path in tools.items() if path},
        own_folders=_folders(list(map(str, own))),
        header_folders=_folders([line.strip() for line in headers.splitlines()]),
        library_folders=_folders(searched),
    )


def ask(compiler: Path, *arguments: str) -> str:
    """Unconfined, so only ever on our own files and options."""
    try:
        done = subprocess.run(
            [compiler, *arguments],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            env={"PATH": os.environ.get("PATH", os.defpath), "LC_ALL": "C"},
            timeout=limits.START_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise NoCompiler(f"{compiler} does not run: {error}. {INSTALL}") from None
    if done.returncode:
        raise NoCompiler(f"{compiler} does not work: {done.stderr.strip()[:300]}\n{INSTALL}")
    return done.stdout + done.stderr


def _folders(names: list[str]) -> tuple[Path, ...]:
    paths = (Path(name).resolve() for name in names if name.startswith("/"))
    return tuple(dict.fromkeys(path for path in paths if path.is_dir()))


@lru_cache(maxsize=64)
def _libraries_in(folder: Path, changed_at: int) -> tuple[Path, ...]:
    """File by file where Python's packages are near, since they hold the bundled answers."""
    entries = list(folder.iterdir())
    holds_ours = any(Path(each).resolve().is_relative_to(folder) for each in (__file__, sys.prefix))
    has_python = any(entry.name.startswith("python") for entry in entries)
    if holds_ours or has_python or folder.name in ("lib", "lib64"):
        return tuple(each for each in entries if _LIBRARY.fullmatch(each.name) and each.is_file())
    return (folder,)
