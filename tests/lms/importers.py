"""Whom each LMS gives a file in an upload, by the rules in its source. None means that it is lost.

Canvas: `infer_comment_context_from_filename` in app/models/abstract_assignment.rb.
Moodle: `is_valid_filename_for_import` in mod/assign/feedback/file/importziplib.php.
Brightspace's source is closed. Its rule is the one that other people's tools report.
"""

import re


def canvas(path, submissions):
    """`submissions` has each user's or anonymous id's present attachments: their names, by id.

    Returns the user, and the name that the file arrives under.
    """
    tokens = [token for token in path.split("/")[-1].split("_") if token != "LATE"]
    numbers = [token for token in tokens if token.isdigit()]
    user, attachment, *_ = tokens[1:] if tokens[0] == "anon" else [*numbers, None, None]
    if tokens[-1].startswith("link") or attachment not in submissions.get(user, {}):
        return None
    return user, submissions[user][attachment]


def moodle(path, numbers):
    """`numbers` are the participants' or, for a team submission, the groups'."""
    parts = path.split("/")
    for part in [] if parts[-1][0] in ".~" else parts:
        _name, number, kind, plugin, *_ = [*part.split("_", 4), "", "", ""]
        if number in numbers and kind == "assignsubmission" and plugin in ("file", "onlinetext"):
            return number
    return None


def brightspace(path, users, folder="500"):
    match = re.fullmatch(rf"(\d+)-{folder} - [^/]+/[^/]+", path)
    return match[1] if match and match[1] in users else None
