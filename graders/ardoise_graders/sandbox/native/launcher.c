/* Starts one command, confined, each time the server asks. `launch.py` is the other end.
 *
 *   launcher CONTROL RULESET FILTER PROGRAM ITSELF SECONDS MEMORY FILE_BYTES NICENESS COMMAND...
 *
 * The first five are descriptors, or -1. It is written in C because the rules must be applied
 * between fork and exec, and forking Python for each case takes longer than the case does.
 */
#define _GNU_SOURCE
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

/* The same on every architecture, and missing from older headers. */
enum { PIDFD_OPEN = 434, LANDLOCK_ADD_RULE = 445, LANDLOCK_RESTRICT_SELF = 446 };
enum { GET_SYSCALL_INFO = 0x420e, SECCOMP_FILTER = 2, PATH_BENEATH = 1, READ_FILE = 4 };
enum { STACK_BYTES = 8 << 20, OPEN_FILES = 64, PROGRAM = 3, NO_ROOT = 3 };

static int control, ruleset, program;
static long seconds, memory, file_bytes;
static char **command;
static uint64_t instructions[4096];
static struct { unsigned short length; uint64_t *instructions; } filter = {0, instructions};
static volatile int start_error, is_traced; /* Set by the child, which shares them until exec. */

static int limit(int kind, rlim_t soft, rlim_t hard) {
    struct rlimit now;
    getrlimit(kind, &now);
    if (hard < now.rlim_max) now.rlim_max = hard;
    now.rlim_cur = soft < now.rlim_max ? soft : now.rlim_max;
    return setrlimit(kind, &now);
}

static void allow_reading(const char *path) {
    struct __attribute__((packed)) { uint64_t access; int32_t file; } rule = {
        READ_FILE, open(path, O_PATH | O_CLOEXEC)};
    syscall(LANDLOCK_ADD_RULE, ruleset, PATH_BENEATH, &rule, 0);
}

static void become_command(void) {
    uint32_t version[2] = {0x20080522, 0}, no_capabilities[6] = {0};
    if (program >= 0) is_traced = ptrace(PTRACE_TRACEME, 0, 0, 0) == 0;
    if (ruleset >= 0 && !memory) { /* The sanitizers, which no address limit can hold. */
        allow_reading("/proc/self/maps");
        allow_reading("/proc/self/environ");
        allow_reading("/proc/self/cmdline");
    }
    if (setpgid(0, 0) || syscall(SYS_capset, version, no_capabilities) ||
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_PDEATHSIG, SIGKILL, 0, 0, 0) ||
        (ruleset >= 0 && syscall(LANDLOCK_RESTRICT_SELF, ruleset, 0)) ||
        /* Its number ends up on the program's stack, which must always look the same. */
        (program >= 0 && (dup2(program, PROGRAM) < 0 || fcntl(PROGRAM, F_SETFD, FD_CLOEXEC))) ||
        limit(RLIMIT_CPU, seconds, seconds + 1) || limit(RLIMIT_CORE, 0, 0) ||
        limit(RLIMIT_FSIZE, file_bytes, file_bytes) ||
        limit(RLIMIT_STACK, STACK_BYTES, program >= 0 ? STACK_BYTES : RLIM_INFINITY) ||
        limit(RLIMIT_NOFILE, OPEN_FILES, OPEN_FILES) ||
        (memory && limit(RLIMIT_AS, memory, memory)) ||
        (filter.length && prctl(PR_SET_SECCOMP, SECCOMP_FILTER, &filter, 0, 0)))
        return;
    if (program >= 0) syscall(SYS_execveat, PROGRAM, "", command, environ, AT_EMPTY_PATH);
    else execv(command[0], command);
}

/* The kernel gives each program random bytes, and a clock that needs no system call. Either
 * could make two runs differ, so both are taken away before its first instruction. */
static void remove_chance(pid_t pid) {
    struct { uint64_t kind, instruction; long *stack; } stopped;
    if (syscall(SYS_ptrace, GET_SYSCALL_INFO, pid, sizeof stopped, &stopped) < 0) return;
    long *word = stopped.stack + 1, key;
    for (int lists = 2; lists; word++) /* The arguments, then the environment. */
        lists -= ptrace(PTRACE_PEEKDATA, pid, word, 0) <= 0;
    for (; (key = ptrace(PTRACE_PEEKDATA, pid, word, 0)) > 0; word += 2) {
        if (key == AT_SYSINFO_EHDR) ptrace(PTRACE_POKEDATA, pid, word, (long)AT_IGNORE);
        if (key != AT_RANDOM) continue;
        long *bytes = (long *)ptrace(PTRACE_PEEKDATA, pid, word + 1, 0);
        ptrace(PTRACE_POKEDATA, pid, bytes, 0x5a17c3e96b2d4f81);
        ptrace(PTRACE_POKEDATA, pid, bytes + 1, 0x3c8e71d5a94b62f7);
    }
}

static pid_t start(void) {
    siginfo_t first;
    start_error = is_traced = 0;
    pid_t pid = vfork();
    if (pid == 0) {
        become_command();
        start_error = errno;
        _exit(127);
    }
    if (pid < 0) exit(1);
    if (is_traced && !waitid(P_PID, pid, &first, WEXITED | WSTOPPED | WNOWAIT) &&
        first.si_code == CLD_TRAPPED) {
        if (first.si_status == SIGTRAP) remove_chance(pid);
        ptrace(PTRACE_DETACH, pid, 0, (long)(first.si_status == SIGTRAP ? 0 : first.si_status));
    }
    return pid;
}

/* Until the command ends, or the server writes or dies. Nothing that it started outlives it. */
static void run(void) {
    int status;
    struct rusage used;
    int64_t pid = start();
    struct pollfd events[2] = {{syscall(PIDFD_OPEN, pid, 0), POLLIN, 0}, {control, POLLIN, 0}};
    /* Most runs are over before the server needs to watch them. */
    if (events[0].fd >= 0 && poll(events, 2, 20) == 0 && write(control, &pid, sizeof pid) > 0)
        poll(events, 2, -1);
    kill(-pid, SIGKILL);
    wait4(pid, &status, 0, &used);
    while (wait(NULL) > 0) {}
    close(events[0].fd);
    int64_t reply[4] = {start_error, status, used.ru_maxrss,
                        (used.ru_utime.tv_sec + used.ru_stime.tv_sec) * 1000000 +
                            used.ru_utime.tv_usec + used.ru_stime.tv_usec};
    if (write(control, reply, sizeof reply) < 0) exit(0);
}

int main(int count, char **arguments) {
    char order;
    if (count < 11) return 2;
    control = atoi(arguments[1]), ruleset = atoi(arguments[2]), program = atoi(arguments[4]);
    seconds = atol(arguments[6]), memory = atol(arguments[7]), file_bytes = atol(arguments[8]);
    command = arguments + 10;
    for (int index = 1; index <= 5; index++) fcntl(atoi(arguments[index]), F_SETFD, FD_CLOEXEC);
    if (atoi(arguments[3]) >= 0) {
        ssize_t size = pread(atoi(arguments[3]), instructions, sizeof instructions, 0);
        if (size <= 0) return 2;
        filter.length = size / sizeof *instructions;
    }
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + atoi(arguments[9]));
    prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0);
    /* Or else root's exec would count as gaining rights, which turns random addresses back on. */
    prctl(PR_SET_SECUREBITS, NO_ROOT, 0, 0, 0);
    if (program >= 0) personality(ADDR_NO_RANDOMIZE);
    while (read(control, &order, 1) == 1)
        if (order == 'r') run();
    return 0;
}
