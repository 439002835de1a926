"""What a child may do. Each profile has its own template."""

from dataclasses import dataclass, replace

from ardoise_graders.sandbox import limits


@dataclass(frozen=True)
class Profile:
    system_calls: tuple[str, ...]
    """Allowed with any arguments, but for `futex`. Others fail with EPERM."""
    readable: tuple[str, ...]
    """Besides the standard library and the course's packages."""
    file_bytes: int
    processes: int
    has_folder: bool = False
    """Each child starts in a folder of its own, the only place where it may write."""
    modules: tuple[str, ...] = ()
    """Ours, which the template imports since a child could not read them."""


# What numpy and the standard library need in order to compute.
_COMPUTING_CALLS = (
    "read write close close_range futex brk mmap munmap mprotect mremap madvise lseek pread64 "
    "fstat "
    "newfstatat stat lstat statx getdents64 readlink readlinkat getcwd rt_sigaction "
    "rt_sigprocmask rt_sigreturn sigaltstack setitimer clock_gettime clock_getres gettimeofday "
    "clock_nanosleep nanosleep restart_syscall getpid gettid getuid geteuid getgid getegid "
    "getrandom getrusage times sched_getaffinity sched_yield uname exit exit_group"
).split()

# Landlock keeps these within the folder. It does not see `chmod`, `utime` or, before Linux 6.2,
# `truncate`. Links are left out, so that a folder can be measured and removed as it looks.
_FILE_CALLS = (
    "mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 chdir fchdir access faccessat "
    "faccessat2 ftruncate fsync fdatasync readv writev pwrite64 dup dup2 dup3 umask"
).split()

_COMPUTING = Profile(
    system_calls=tuple(_COMPUTING_CALLS),
    readable=("/etc/ld.so.cache", "/dev/null", "/dev/urandom", "/usr/share/zoneinfo"),
    file_bytes=0,
    processes=0,
)

DEFAULT = "compute"
FILES = "files"
PARSING = "parsing"
PROFILES = {
    DEFAULT: _COMPUTING,
    FILES: replace(
        _COMPUTING,
        system_calls=(*_COMPUTING_CALLS, *_FILE_CALLS),
        file_bytes=limits.FOLDER_BYTES,
        has_folder=True,
    ),
    PARSING: replace(_COMPUTING, modules=("ardoise_graders.similar.syntax.reading",)),
}
