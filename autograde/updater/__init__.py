"""Bring a student's folder up to date with a newer hand-out. `folder.update` is the way in.

A hand-out holds a copy of this package, which a student runs before installing anything. So it
uses only the standard library, and imports its own modules relatively.
"""


class Refusal(Exception):
    """Nothing has been changed. The message is one sentence, with the remedy."""
