"""Take away this process's rights, for good: files by Landlock, and all else by seccomp."""

import errno
import fcntl
import multiprocessing.context
import os
import resource
import socket
import stat
import termios
import threading
from collections.abc import Sequence
from pathlib import Path

import psutil
import pyseccomp as seccomp
from py_landlock import (
    AccessFs,
    PathBeneathAttr,
    RulesetAttr,
    add_rule,
    create_ruleset,
    get_abi_version,
    restrict_self,
)
from py_landlock.abi import get_supported_fs, get_supported_net, get_supported_scope
from py_landlock.prctl import set_no_new_privs

from autograde.sandbox.limits import MB, Limits

LEAST_LANDLOCK = 3  # Linux 6.2. Before it, any file could be truncated.
OPEN_FILES = 128
CLONE_THREAD = 0x10000
ABOUT_ITSELF = ("maps", "stat", "statm", "status")  # scikit-learn looks for its libraries there

# A call that is not here fails, even for root. So nothing can start a program, open a connection,
# inspect another process or raise a limit.
ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek
    close close_range dup dup2 dup3 pipe pipe2
    open openat creat stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2
    readlink readlinkat getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 truncate ftruncate fsync fdatasync sendfile umask
    brk mmap munmap mremap mprotect madvise msync mbind membarrier
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack alarm setitimer getitimer pause
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times restart_syscall
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom getsockname getsockopt
    getpid getppid gettid getuid geteuid getgid getegid getgroups getrlimit getrusage getrandom
    uname sysinfo
"""
# Landlock does not guard these. Copying a file or opening a database uses them, so they succeed
# and do nothing. A lock is not missed, since no second process can share the folder.
IGNORED = """
    chmod fchmod fchmodat chown fchown lchown fchownat utimensat fadvise64 flock
    setxattr fsetxattr listxattr llistxattr flistxattr
"""
# Told that the kernel lacks these, libraries take another way. A filter cannot read clone3's flags.
ABSENT = "clone3 copy_file_range"
# Other commands can send signals.
HARMLESS_FCNTL = "F_DUPFD F_DUPFD_CLOEXEC F_GETFD F_SETFD F_GETFL F_SETFL F_GETLK"

READ = AccessFs.READ_FILE | AccessFs.READ_DIR
WRITE = (
    (AccessFs.WRITE_FILE | AccessFs.TRUNCATE | AccessFs.REFER)
    | (AccessFs.MAKE_REG | AccessFs.MAKE_DIR)
    | (AccessFs.REMOVE_FILE | AccessFs.REMOVE_DIR)
)


def confine(folder: Path, readable: Sequence[str], listable: Sequence[str], limits: Limits) -> None:
    if get_abi_version() < LEAST_LANDLOCK:
        raise OSError("its Landlock is older than that of Linux 6.2")
    if psutil.Process().num_threads() > 1:
        raise OSError("a library has started a thread, which would stay free")
    _set_limits(limits)
    calls = _filter()

    own = [f"/proc/{os.getpid()}/{name}" for name in ABOUT_ITSELF]
    _restrict_files(
        [
            *((path, READ) for path in [*readable, *own]),
            *((path, AccessFs.READ_DIR) for path in listable),
            (os.devnull, AccessFs.READ_FILE | AccessFs.WRITE_FILE),
            (str(folder), READ | WRITE),
        ]
    )
    calls.load()
    _use_thread_locks()


def _restrict_files(rules: Sequence[tuple[str, AccessFs]]) -> None:
    """The library's builder resolves each of some 350 paths again, a fifth of a worker's time."""
    set_no_new_privs()
    abi = get_abi_version()
    handled = RulesetAttr(handled_access_fs=get_supported_fs(abi))
    handled.handled_access_net, handled.scoped = get_supported_net(abi), get_supported_scope(abi)
    ruleset = create_ruleset(handled)
    for path, access in rules:
        descriptor = os.open(path, os.O_PATH | os.O_CLOEXEC)
        if access is READ and not stat.S_ISDIR(os.fstat(descriptor).st_mode):
            access = AccessFs.READ_FILE
        add_rule(ruleset, PathBeneathAttr(allowed_access=access, parent_fd=descriptor))
        os.close(descriptor)
    restrict_self(ruleset, None)
    os.close(ruleset)


def _use_thread_locks() -> None:
    """Even a pool of threads asks for a lock between processes, which would lie in /dev/shm."""
    for name in ("Lock", "RLock"):
        setattr(multiprocessing.context.BaseContext, name, staticmethod(getattr(threading, name)))


def _set_limits(limits: Limits) -> None:
    for kind, most in (
        (resource.RLIMIT_DATA, psutil.Process().memory_info().data + limits.memory_mb * MB),
        (resource.RLIMIT_FSIZE, 2 * limits.disk_mb * MB),  # the grader stops it sooner
        (resource.RLIMIT_CPU, 2 * limits.notebook_seconds + 1),  # in case the grader has died
        (resource.RLIMIT_NOFILE, OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
    ):
        ceiling = resource.getrlimit(kind)[1]
        most = int(most if ceiling == resource.RLIM_INFINITY else min(most, ceiling))
        resource.setrlimit(kind, (most, most))


def _filter() -> seccomp.SyscallFilter:
    calls = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def allow(name: str, *conditions: tuple[int, ...]) -> None:
        calls.add_rule(seccomp.ALLOW, name, *(seccomp.Arg(*c) for c in conditions))

    for name in ALLOWED.split():
        allow(name)
    for name in IGNORED.split():
        calls.add_rule(seccomp.ERRNO(0), name)
    for command in (fcntl.F_SETLK, fcntl.F_SETLKW):
        calls.add_rule(seccomp.ERRNO(0), "fcntl", seccomp.Arg(1, seccomp.EQ, command))
    for name in ABSENT.split():
        calls.add_rule(seccomp.ERRNO(errno.ENOSYS), name)
    allow("clone", (0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD))  # threads, but no processes
    for name in ("kill", "tgkill"):
        allow(name, (0, seccomp.EQ, os.getpid()))
    allow("prlimit64", (2, seccomp.EQ, 0))  # to read a limit, and not to set one
    # asyncio needs a pair of joined sockets. Unlike datagrams, streams can reach nothing else.
    allow("socketpair", (0, seccomp.EQ, socket.AF_UNIX), (1, seccomp.MASKED_EQ, 0xF, 1))
    for name in HARMLESS_FCNTL.split():
        allow("fcntl", (1, seccomp.EQ, getattr(fcntl, name)))
    for request in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        allow("ioctl", (1, seccomp.EQ, request))
    return calls
