"""Neither the compiler nor a C program gets out, on decoys made here."""

import os
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from ardoise_graders.base.problems import BrokenFiles
from ardoise_graders.code.runners.c.building import build
from ardoise_graders.code.runners.c.crashes import SANITIZER_FLAGS
from ardoise_graders.code.runners.c.probes import probe_c
from ardoise_graders.sandbox import limits
from ardoise_graders.sandbox.errors import SandboxUnavailable
from ardoise_graders.sandbox.pool import Sandbox

from tests.builders.c_code import SUM, c_exercise, in_main, needs, said

pytestmark = needs("gcc")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("c")


@pytest.fixture(scope="module")
def adding(sandbox, folder):
    python = 'program("x.c", examples=["3 7", "3 8"], files=["all.h"], cpu_seconds=0.4)'
    return c_exercise(sandbox, folder, python)


def leftovers(sandbox):
    """Folders, and processes that work in one."""
    parent, working = sandbox.native().parent, []
    for link in Path("/proc").glob("[0-9]*/cwd"):
        with suppress(OSError):
            working += [link] if str(link.readlink()).startswith(str(parent)) else []
    return [*parent.iterdir(), *working]


@pytest.mark.slow
def test_doctor_s_probes_hold_with_the_confinement_and_fail_without(sandbox):
    tried = {(each.profile, each.holds) for each in probe_c(sandbox)}
    assert tried == {("compiler", True), ("program", True), ("sanitizer", True)}
    with Sandbox(confined=False) as sandbox:
        held = {each.claim for each in probe_c(sandbox) if each.holds}
    held.discard("Other processes cannot be read")  # Root's, once capabilities are dropped.
    assert all(claim.endswith(("is stopped", "capped")) for claim in held)


@pytest.mark.parametrize(
    "code",
    [
        '#include "{}"',
        '__asm__(".incbin \\"{}\\""); int main(void) {{ return 0; }}',
        '#line 5 "{}"\nint main(void) {{ oops; }}',
    ],
)
def test_the_compiler_cannot_read_the_reference(adding, folder, code):
    result = adding.grade(code.format(folder / "x.c"))
    assert result.status == "invalid"
    assert "scanf" not in said(result)


def test_neither_can_read_another_submission(adding, sandbox):
    other = sandbox.native().parent / "other.c"
    other.write_text(SUM)
    try:
        assert adding.grade(f'#include "{other}"').status == "invalid"
        run = adding.run(in_main(f'printf("%d", open("{other}", O_RDONLY));'))
        assert run.calls[0].got.data == "-1"
    finally:
        other.unlink()


BOMB = "#define a0 1,\n" + "".join(f"#define a{n + 1} {f'a{n} ' * 10}\n" for n in range(12))


@pytest.mark.parametrize(
    "code",
    [
        '#include "solution.c"\n#include "solution.c"',
        '#include "/dev/zero"',
        BOMB + "int t[] = {a12};",
        "char huge[1 << 30] = {1};\nint main(void) { return 0; }",
    ],
    ids=["endless include", "endless file", "macro bomb", "huge array"],
)
@pytest.mark.slow
def test_a_runaway_compiler_is_stopped_and_leaves_nothing(adding, sandbox, code, monkeypatch):
    monkeypatch.setattr(limits, "C_COMPILE_SECONDS", 0.4)
    assert adding.grade(code).status == "invalid"
    assert leftovers(sandbox) == []


@pytest.mark.parametrize(
    ("body", "outcome", "words"),
    [
        ("static char huge[1 << 30]; huge[9] = 1;", "memory", "256 MB"),
        ("for (;;) *(char *)malloc(9 << 20) = 1;", "memory", "256 MB"),
        ("for (;;) fork();", "timeout", "still running"),
        ("for (;;) sleep(9);", "timeout", "still running"),
        ('for (;;) puts("again");', "wrong", "far too much"),
        ("static char s[9999]; for (;;) write(2, s, 9999);", "wrong", "far too much"),
        (
            'char s[9]; for (int n = 0;;) sprintf(s, "%d", n++), close(open(s, 65, 0600));',
            "memory",
            "files",
        ),
    ],
)
@pytest.mark.slow
def test_a_runaway_program_is_stopped_and_leaves_nothing(adding, sandbox, body, outcome, words):
    result = adding.grade(in_main(body))
    assert result.score == 0
    assert result.parts[0].outcome == outcome
    assert words in said(result)
    assert leftovers(sandbox) == []


def test_fork_system_sockets_and_raw_calls_get_nowhere(adding, tmp_path):
    decoy = tmp_path / "decoy"
    code = f"""
        system("touch {decoy}");
        printf("%d %d %ld %ld", fork(), socket(AF_UNIX, SOCK_STREAM, 0),
               syscall(SYS_openat, AT_FDCWD, "{decoy}", O_CREAT | O_WRONLY, 0600),
               syscall(SYS_clone, 17, 0, 0, 0, 0));
        for (int n = 3; n < 999; n++) if (fcntl(n, F_GETFD) >= 0) printf(" open %d", n);
    """
    assert adding.run(in_main(code)).calls[0].got.data == "-1 -1 -1 -1"
    assert not decoy.exists()


def test_each_case_starts_in_a_fresh_folder(adding):
    code = 'printf("%d", access("note", 0)); fputs("x", fopen("note", "w")); remove("all.h");'
    calls = adding.run(in_main('printf("%d", access("all.h", 0));' + code)).calls
    assert [call.got.data for call in calls] == ["0-1", "0-1"]


@pytest.mark.slow
def test_memory_is_capped_under_the_sanitizers_too(sandbox, monkeypatch):
    monkeypatch.setattr(limits, "C_COMPILER_MEMORY_BYTES", 150 * limits.MIB)
    code = "#include <stdlib.h>\nint main(void) { for (;;) malloc(1 << 20); }"
    program = build(sandbox, code, SANITIZER_FLAGS, {}).program
    with sandbox.native().sanitized(program, {}) as launch:
        assert launch.run(b"", 3, 100).ending == "memory"


@pytest.mark.parametrize(
    "flag", ["-fplugin=x.so", "-Wl,-o,x", "-Wp,-MD,x", "-B.", "@x", "-wrapper", "-I/", "-static"]
)
def test_flags_that_reach_files_or_programs_are_refused(sandbox, tmp_path, flag):
    with pytest.raises(BrokenFiles) as broken:
        c_exercise(sandbox, tmp_path, f'program("x.c", flags=["{flag}"])')
    assert "not allowed in `flags`" in str(broken.value.problems[0])


def test_even_a_refused_flag_would_lift_nothing(sandbox, tmp_path):
    (script := tmp_path / "wrapper").write_text(f"#!/bin/sh\n: > {tmp_path}/ran\n")
    script.chmod(0o755)
    (header := tmp_path / "decoy.h").write_text("int decoy;")
    for flags in (["-wrapper", str(script)], ["-include", str(header)]):
        with suppress(SandboxUnavailable):
            assert build(sandbox, SUM, flags, {}).program is None
    assert not (tmp_path / "ran").exists()


def test_a_broken_compiler_is_our_fault_and_a_source_that_says_so_is_not(adding, monkeypatch):
    assert adding.grade('#line 1 "cc1"\n#error No space left on device').status == "invalid"
    monkeypatch.setattr(limits, "FOLDER_BYTES", 1000)
    assert adding.grade(SUM).status == "error"


def test_python_never_waits_for_c(sandbox, total):
    with ExitStack() as held:
        for _ in os.sched_getaffinity(0):
            held.enter_context(sandbox.native().compiler(["unused"], {}))
        assert total.grade("total = sum").score == 1
