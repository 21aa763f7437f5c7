"""Take away this process's rights, for good.

Files are guarded by Landlock or by a user id of its own, and all else by seccomp.
"""

import contextlib
import errno
import fcntl
import multiprocessing.context
import os
import resource
import socket
import termios
import threading
from pathlib import Path
from typing import Any

import psutil
import pyseccomp as seccomp

from autograde.sandbox.files import become, restrict_files, try_permissions
from autograde.sandbox.limits import MB, Limits

GUARDS_TRUNCATION = 3  # the first ABI of Landlock that does, in Linux 6.2
OPEN_FILES = 128
CLONE_THREAD = 0x10000

# A call that is not here fails, even for root. So nothing can start a program, open a connection,
# inspect another process or raise a limit.
ALLOWED = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek
    close close_range dup dup2 dup3 pipe pipe2
    creat stat lstat fstat newfstatat statx statfs fstatfs access faccessat faccessat2
    readlink readlinkat getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 ftruncate fsync fdatasync sendfile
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


def confine(folder: Path, orders: dict[str, Any], limits: Limits) -> dict[str, list[str]]:
    """Follow the orders of one of `ways`. Returns the paths whose permissions are wrong."""
    if psutil.Process().num_threads() > 1:
        raise OSError("a library has started a thread, which would stay free")
    _set_limits(limits)
    calls, wrong = _CALLS, {}
    for name in ("kill", "tgkill"):
        calls.add_rule(seccomp.ALLOW, name, seccomp.Arg(0, seccomp.EQ, os.getpid()))
    if rules := orders.get("landlock"):
        restrict_files(folder, **rules)
        _allow_opening(calls, is_truncation_guarded=rules["abi"] >= GUARDS_TRUNCATION)
        calls.add_rule(seccomp.ALLOW, "umask")
    else:
        become(orders["user"])
        wrong = try_permissions(orders["private"], orders["needed"])
        _allow_opening(calls, is_truncation_guarded=True)
        os.umask(0o077)  # for good, so that what it writes in /tmp stays its own
        calls.add_rule(seccomp.ERRNO(0), "umask")
    calls.load()
    _use_thread_locks()
    return wrong


def _allow_opening(calls: seccomp.SyscallFilter, is_truncation_guarded: bool) -> None:
    """An early Landlock sees a truncation only as part of opening a file for writing.

    So that is the one way left to ask for it: `ftruncate` needs such a file too. O_TRUNC would
    also work with O_RDONLY, and with the access mode 3, of which Landlock checks nothing.
    """
    if is_truncation_guarded:
        for name in ("open", "openat", "truncate"):
            calls.add_rule(seccomp.ALLOW, name)
        return
    harmless = ((os.O_TRUNC, 0), (os.O_ACCMODE, os.O_WRONLY), (os.O_ACCMODE, os.O_RDWR))
    for name, flags in (("open", 1), ("openat", 2)):
        for mask, value in harmless:
            calls.add_rule(seccomp.ALLOW, name, seccomp.Arg(flags, seccomp.MASKED_EQ, mask, value))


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
    with contextlib.suppress(OSError):  # if a container's memory runs out, spare the grader
        Path("/proc/self/oom_score_adj").write_text("1000")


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
    allow("prlimit64", (2, seccomp.EQ, 0))  # to read a limit, and not to set one
    # asyncio needs a pair of joined sockets. Unlike datagrams, streams can reach nothing else.
    allow("socketpair", (0, seccomp.EQ, socket.AF_UNIX), (1, seccomp.MASKED_EQ, 0xF, 1))
    for name in HARMLESS_FCNTL.split():
        allow("fcntl", (1, seccomp.EQ, getattr(fcntl, name)))
    for request in (termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO):
        allow("ioctl", (1, seccomp.EQ, request))
    return calls


_CALLS = _filter()  # made once, in the zygote; each worker finishes and loads its own copy
