"""Make this kernel look like another, to one program and its children.

As a script, `kernels.py ABI COMMAND...` runs `mlcourse` with that ABI of Landlock. With 0 there is
no Landlock, and COMMAND is any program.
"""

import errno
import os
import sys

import pyseccomp as seccomp


def remove_landlock():
    calls = seccomp.SyscallFilter(seccomp.ALLOW)
    for name in ("create_ruleset", "add_rule", "restrict_self"):
        calls.add_rule(seccomp.ERRNO(errno.ENOSYS), f"landlock_{name}")
    calls.load()


def without_landlock(*command):
    return [sys.executable, __file__, "0", *command]


def in_a_container(*command):
    """Root, with only the capabilities that Docker leaves it."""
    kept = "audit_write chown dac_override fowner fsetid kill mknod net_bind_service net_raw"
    kept += " setfcap setgid setpcap setuid sys_chroot"
    bounds = ",+".join(["-all", *kept.split()])
    return without_landlock("setpriv", "--bounding-set", bounds, "--inh-caps=-all", *command)


def mlcourse_with_landlock(abi):
    """A ruleset of an earlier ABI's rights is enforced as that ABI's kernel would enforce it."""
    return [sys.executable, __file__, str(abi)]


if __name__ == "__main__":
    if abi := int(sys.argv.pop(1)):
        from autograde.cli import main
        from autograde.sandbox import ways

        ways.landlock_abi = lambda: abi
        main()
    else:
        remove_landlock()
        os.execvp(sys.argv[1], sys.argv[1:])
