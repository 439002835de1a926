"""A figure's script, and the modules of the course that it imports."""

import posixpath
import re
from collections.abc import Callable

from ardoise_graders.items.folder import UnusableFile
from ardoise_graders.items.version import ASSET_PREFIX

_IMPORT = re.compile(
    rb"^(?P<statement>[ \t]*(?:import|(?:import|export)\b[\w\s{},*$]{1,2000}?\bfrom)\s*)"
    rb"""["'](?P<module>[^"'\n]*)["']""",
    re.MULTILINE,
)


def link_imports(script: bytes, path: str, store: Callable[[str], str]) -> bytes:
    """Stores what the script at `path` imports, and makes it name those assets instead."""

    def linked(found: re.Match[bytes]) -> bytes:
        module = found["module"].decode(errors="replace")
        try:
            if not (module.startswith(("./", "../")) and module.endswith(".js")):
                raise UnusableFile('is not a script of the course. Write it as "./NAME.js".')
            name = store(posixpath.normpath(posixpath.join(posixpath.dirname(path), module)))
        except UnusableFile as error:
            raise UnusableFile(f'imports "{module:.100}", which {error}') from None
        return found["statement"] + f'"{ASSET_PREFIX}{name}"'.encode()

    return _IMPORT.sub(linked, script.removeprefix(b"\xef\xbb\xbf"))
