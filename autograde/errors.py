"""The errors that are shown without a traceback."""

from autograde.gradebook.status import Status

DISK_FULL = "The disk is full; free some space and run this again. Nothing that was saved is lost."


class UserError(Exception):
    """Something that the user can put right. Its message is one sentence, with the remedy."""


class NoSandbox(UserError):
    """This system cannot confine a process."""


class Ungradable(Exception):
    """One submission gets no score. The others go on."""

    def __init__(self, status: Status, cause: str) -> None:
        super().__init__(cause)
        self.status, self.cause = status, cause
