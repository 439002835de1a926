"""What a child may do. Each profile has its own template."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Profile:
    system_calls: tuple[str, ...]
    """Allowed with any arguments, but for `futex`. Others fail with EPERM."""
    readable: tuple[str, ...]
    """Besides the standard library and the course's packages."""
    file_bytes: int
    processes: int


# What numpy and the standard library need in order to compute.
_COMPUTING_CALLS = (
    "read write close close_range futex brk mmap munmap mprotect mremap madvise lseek pread64 "
    "fstat "
    "newfstatat stat lstat statx getdents64 readlink readlinkat getcwd rt_sigaction "
    "rt_sigprocmask rt_sigreturn sigaltstack setitimer clock_gettime clock_getres gettimeofday "
    "clock_nanosleep nanosleep restart_syscall getpid gettid getuid geteuid getgid getegid "
    "getrandom getrusage times sched_getaffinity sched_yield uname exit exit_group"
).split()

DEFAULT = "compute"
PROFILES = {
    DEFAULT: Profile(
        system_calls=tuple(_COMPUTING_CALLS),
        readable=("/etc/ld.so.cache", "/dev/null", "/dev/urandom"),
        file_bytes=0,
        processes=0,
    ),
}
