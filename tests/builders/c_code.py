"""C exercises. Without a compiler their tests skip, except in CI."""

import os
import shutil

import pytest

from ardoise_graders.items.compiler import compile_item
from ardoise_graders.items.version import Version

from tests.builders.items import HEADER, Exercise, unindented, write_all

SUM = """\
#include <stdio.h>

int main(void) {
    int a, b;
    scanf("%d %d", &a, &b);
    printf("%d\\n", a + b);
    return 0;
}
"""


def needs(compiler):
    is_missing = not shutil.which(compiler) and not os.environ.get("CI")
    return pytest.mark.skipif(is_missing, reason=f"{compiler} is not installed")


def in_main(body, before=""):
    """The body starts on line 3."""
    headers = '#include "all.h"\n'
    return f"{headers}{before} int main(void) {{\n{body}\nreturn 0; }}\n"


def c_exercise(sandbox, folder, python, reference=SUM):
    """Its reference is `x.c`. It can list `all.h`, which includes the usual headers."""
    names = "assert fcntl stdio stdlib string time unistd sys/mman sys/socket sys/syscall"
    files = {
        "item.md": "---\ntype: code\ntitle: T\n---\nWrite it.\n",
        "item.py": HEADER + unindented(python),
        "x.c": unindented(reference),
        "all.h": "".join(f"#include <{name}.h>\n" for name in names.split()),
    }
    version = compile_item(write_all(folder, files) / "item.md", sandbox)
    return Exercise(Version.from_bytes(version.to_bytes()).variants[0].question, sandbox)


def said(result, language="en"):
    return (result.message or result.parts[0].message).to(language).text
